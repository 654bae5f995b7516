import { execFile } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { HadoopConfig } from '../config/types.ts';
import { AuthenticationError, messageOf, UnreachableError } from '../errors.ts';

/** A fresh SPNEGO token for the web server on a host. */
export type Negotiate = (host: string) => Promise<string>;

/** What we use of the optional `kerberos` package, whose own types are absent when it is. */
interface Gssapi {
  GSS_MECH_OID_SPNEGO: number;
  initializeClient(service: string, options: { mechOID: number }): Promise<{ step(reply: string): Promise<string> }>;
}

const optionalPackage = 'kerberos';

async function loadGssapi(): Promise<Gssapi> {
  try {
    return ((await import(optionalPackage)) as { default: Gssapi }).default;
  } catch {
    throw new AuthenticationError(
      'Kerberos needs the optional npm package "kerberos", which is not built here; ' +
        'install libkrb5-dev (or krb5-devel) and a C++ compiler, then install warpbeam again',
    );
  }
}

/** A KDC that is down will come back by itself, while a wrong key needs the operator. */
function kerberosError(what: string, error: unknown): Error {
  const cause = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
  const isDown = /Cannot contact any KDC/.test(cause) || (error as { killed?: boolean }).killed;
  return new (isDown ? UnreachableError : AuthenticationError)(`${what}: ${cause}`);
}

async function renewTicket(keytab: string, config: HadoopConfig, directory: string): Promise<void> {
  const principal = config.kerberos?.principal ?? config.user;
  const cache = join(directory, 'krb5cc');
  // Renamed into place, so that another warpbeam command never reads half a cache.
  const fresh = `${cache}.${process.pid}`;
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const words = ['-k', '-t', keytab, '-c', `FILE:${fresh}`, '--', principal];
    await promisify(execFile)('kinit', words, { timeout: config.timeoutSeconds * 1000 });
    renameSync(fresh, cache);
  } catch (error) {
    throw kerberosError(`kinit could not log in as ${principal} with ${keytab}`, error);
  }
  // GSSAPI takes its cache from the environment only.
  process.env.KRB5CCNAME = `FILE:${cache}`;
}

/** With a keytab, each negotiation starts from a new ticket. Hadoop's cookie makes that about once in ten hours. */
export function createNegotiator(config: HadoopConfig, ticketCacheDir: string): Negotiate {
  const keytab = config.kerberos?.keytab;
  let renewal: Promise<void> | undefined;
  let loading: Promise<Gssapi> | undefined;
  return async (host) => {
    const gssapi = await (loading ??= loadGssapi());
    if (keytab) await (renewal ??= renewTicket(keytab, config, ticketCacheDir).finally(() => (renewal = undefined)));
    try {
      const client = await gssapi.initializeClient(`HTTP@${host}`, { mechOID: gssapi.GSS_MECH_OID_SPNEGO });
      return await client.step('');
    } catch (error) {
      const advice = keytab ? 'use the host name that its principal has' : 'run kinit, or set hadoop.kerberos.keytab';
      throw kerberosError(`no Kerberos ticket for HTTP/${host} (${advice})`, error);
    }
  };
}
