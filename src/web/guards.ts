import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Config } from '../config/types.ts';

function bareName(host: string): string {
  const withoutPort = /^\[(.*)\](?::\d+)?$/.exec(host)?.[1] ?? /^([^:]*):\d+$/.exec(host)?.[1] ?? host;
  return withoutPort.toLowerCase().replace(/^::ffff:/, '');
}

/** Stops a foreign site whose name resolves here. Any port is taken, since an SSH tunnel changes it. */
export function isKnownHost(request: IncomingMessage, web: Config['web']): boolean {
  const known = ['localhost', '127.0.0.1', '::1', request.socket.localAddress ?? web.host, web.host];
  return [...known, ...web.allowedHosts].map(bareName).includes(bareName(request.headers.host ?? ''));
}

/** The token travels in a header: a cookie would also go to every other user's server on this host. */
export function hasToken(request: IncomingMessage, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(request.headers.authorization ?? ''), digest(`Bearer ${token}`));
}

export const securityHeaders = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};
