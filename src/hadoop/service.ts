import * as z from 'zod';
import { AuthenticationError, UnreachableError } from '../errors.ts';
import { printable } from '../report/format.ts';
import { maskSecrets } from '../batch/secrets.ts';
import { text, under } from './reply.ts';
import type { Reply, Request, Send } from './transport.ts';

/** Turns a reply into a value, or throws UnreachableError to have the next server tried. */
export type Reader<T> = (reply: Reply, baseUrl: string) => T;

export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

const remoteException = under('RemoteException', z.object({ message: text }));

function describeStatus(reply: Reply): string {
  const message = remoteException.safeParse(parseJson(reply.text)).data?.message;
  if (message) return `HTTP ${reply.status}, ${printable(maskSecrets(message)).slice(0, 300)}`;
  return `HTTP ${reply.status}${reply.status === 307 ? ', it is a standby' : ''}`;
}

function expectSuccess(reply: Reply): void {
  if (reply.status === 401 || reply.status === 403) {
    const advice = reply.challenged
      ? 'it wants Kerberos, so check hadoop.kerberos'
      : 'check hadoop.user and its rights';
    throw new AuthenticationError(`${describeStatus(reply)}; ${advice}`);
  }
  if (reply.status >= 300) throw new UnreachableError(describeStatus(reply));
}

export function json<T>(schema: z.ZodType<T>): (reply: Reply) => T {
  return (reply) => {
    expectSuccess(reply);
    const body = parseJson(reply.text);
    if (typeof body !== 'object' || !body) throw new UnreachableError('the reply is not JSON');
    const result = schema.safeParse(body);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw new UnreachableError(`the reply is not Hadoop's (${[...(issue?.path ?? []), issue?.message].join(' ')})`);
  };
}

export function orMissing<T>(read: Reader<T>): Reader<T | undefined> {
  return (reply, baseUrl) => (reply.status === 404 ? undefined : read(reply, baseUrl));
}

/** One Hadoop daemon, at whichever of its addresses gives a usable reply. */
export class Service {
  private readonly name: string;
  private readonly send: Send;
  /** The one that last answered comes first. */
  private urls: string[];

  constructor(name: string, urls: string[], send: Send) {
    this.name = name;
    this.urls = urls;
    this.send = send;
  }

  async ask<T>(request: Request, read: Reader<T>): Promise<T> {
    const faults: string[] = [];
    let refused = false;
    for (const url of this.urls) {
      try {
        const value = read(await this.send(url, request), url);
        this.urls = [url, ...this.urls.filter((other) => other !== url)];
        return value;
      } catch (error) {
        if (!(error instanceof UnreachableError || error instanceof AuthenticationError)) throw error;
        refused ||= error instanceof AuthenticationError;
        faults.push(`${maskSecrets(url)}: ${error.message}`);
      }
    }
    if (refused) throw new AuthenticationError(`the ${this.name} refused us (${faults.join('; ')})`);
    throw new UnreachableError(`cannot reach the ${this.name} (${faults.join('; ')})`);
  }

  /** For pages that a standby serves too, whose reply says nothing about which server is active. */
  async askCurrent<T>(request: Request, read: Reader<T>): Promise<T> {
    const [url = ''] = this.urls;
    return read(await this.send(url, request), url);
  }
}
