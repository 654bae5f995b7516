import { createHash, createHmac } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { SshAddress } from '../../config/types.ts';
import { readText } from '../../input/text.ts';

interface Entry {
  marker?: string;
  type: string;
  key: Buffer;
  place: string;
}

function patternMatches(pattern: string, name: string): boolean {
  if (pattern.startsWith('|1|')) {
    const [salt = '', hash] = pattern.slice(3).split('|');
    return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash;
  }
  const source = pattern.replace(/[^\w]/g, (sign) => ({ '*': '.*', '?': '.' })[sign] ?? `\\${sign}`);
  return new RegExp(`^${source}$`, 'i').test(name);
}

function listMatches(list: string, name: string): boolean {
  const matching = list.split(',').filter((pattern) => patternMatches(pattern.replace(/^!/, ''), name));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

function entriesFor(name: string, file: string): Entry[] {
  const lines = existsSync(file) ? readText(file).split('\n') : [];
  return lines.flatMap((line, index) => {
    const [, marker, hosts, type, key] = /^\s*(?:(@\S+)\s+)?([^#\s]\S*)\s+(\S+)\s+(\S+)/.exec(line) ?? [];
    if (!hosts || !type || !key || !listMatches(hosts, name)) return [];
    return [{ marker, type, key: Buffer.from(key, 'base64'), place: `${file}:${index + 1}` }];
  });
}

/** What OpenSSH's known_hosts files say about one address. */
export class KnownHost {
  private readonly name: string;
  private readonly entries: Entry[];

  constructor(
    private readonly address: SshAddress,
    private readonly files: string[],
  ) {
    const host = address.host.toLowerCase();
    this.name = address.port === 22 ? host : `[${host}]:${address.port}`;
    this.entries = files.flatMap((file) => entriesFor(this.name, file));
  }

  /** The server must be asked for a kind of key that is on file, which need not be the kind that it prefers. */
  get algorithms(): string[] {
    const types = this.entries.filter((entry) => !entry.marker).map((entry) => entry.type);
    const supported = types.filter((type) => /^(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d+)$/.test(type));
    return [...new Set(supported)].flatMap((type) =>
      type === 'ssh-rsa' ? ['rsa-sha2-512', 'rsa-sha2-256', type] : type,
    );
  }

  /** Why the key is refused, or undefined if it is trusted. */
  objection(key: Buffer): string | undefined {
    const fingerprint = `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
    const revoked = this.entries.find((entry) => entry.marker === '@revoked' && entry.key.equals(key));
    if (revoked)
      return `its host key ${fingerprint} is revoked at ${revoked.place}; ask its administrator for a new one`;
    const trusted = this.entries.filter((entry) => !entry.marker);
    if (trusted.some((entry) => entry.key.equals(key))) return undefined;
    if (trusted[0]) {
      return (
        `its host key ${fingerprint} is not the one at ${trusted[0].place}, so this may be another machine; ` +
        `if its administrator confirms the new key, replace that line`
      );
    }
    const { host, port } = this.address;
    const certified = this.entries.some((entry) => entry.marker === '@cert-authority');
    return (
      `its host key ${fingerprint} is unknown${certified ? ' (host certificates are not supported)' : ''}; ` +
      `check that fingerprint, then run: ssh-keyscan -p ${port} ${host} >> ${this.files[0]}`
    );
  }
}
