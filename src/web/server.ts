import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Config } from '../config/types.ts';
import { InputError, messageOf } from '../errors.ts';
import type { LogStream } from '../launch/types.ts';
import { packagePath } from '../package-path.ts';
import type { LogChunk } from '../report/types.ts';
import type { Store } from '../store/database.ts';
import type { Attempt, Job } from '../store/rows.ts';
import { hasToken, isKnownHost, securityHeaders } from './guards.ts';
import { removeLink, saveLink } from './link.ts';

export interface WebSources {
  db: Store;
  config: Config;
  /** Gives masked text. A negative offset counts from the end. */
  readLog: (job: Job, attempt: Attempt, stream: LogStream, offset: number) => Promise<LogChunk>;
  /** Whether the agent's loop is turning. */
  isHealthy: () => boolean;
}

export interface WebServer {
  /** Without the token, so that it may be logged. */
  url: string;
  close: () => Promise<void>;
}

interface Reply {
  status?: number;
  type?: string;
  body: string | Buffer;
}

const notFound: Reply = { status: 404, body: 'There is no such page, job or log.' };

const assets = new Map([
  ['/', { file: 'index.html', type: 'text/html; charset=utf-8' }],
  ['/app.js', { file: 'app.js', type: 'text/javascript; charset=utf-8' }],
  ['/app.css', { file: 'app.css', type: 'text/css; charset=utf-8' }],
]);

export async function startWebServer(sources: WebSources): Promise<WebServer> {
  const { stateDir, web } = sources.config;
  // New at every start, so that whoever takes the port while the agent is down learns nothing of use from an open page.
  const token = randomBytes(24).toString('base64url');
  const server = createServer((request, response) => {
    void answer(request, sources, token)
      .catch((error: unknown): Reply => ({ status: error instanceof InputError ? 400 : 500, body: messageOf(error) }))
      .then(({ status = 200, type = 'text/plain; charset=utf-8', body }) => {
        response.writeHead(status, { ...securityHeaders, 'Content-Type': type, Allow: 'GET, HEAD' }).end(body);
      });
  });
  server.maxConnections = 256;
  removeLink(stateDir);
  await once(server.listen(web.port, web.host), 'listening');
  const url = urlOf(server.address() as AddressInfo);
  saveLink(stateDir, { url, token, pid: process.pid });
  return {
    url,
    async close() {
      removeLink(stateDir);
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function urlOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}/`;
}

/** What a route needs is loaded on its first use, to keep the idle agent small. */
async function answer(request: IncomingMessage, sources: WebSources, token: string): Promise<Reply> {
  if (!isKnownHost(request, sources.config.web)) {
    return { status: 403, body: 'This host name is not allowed; add it to web.allowed_hosts in the config.' };
  }
  if (request.method !== 'GET' && request.method !== 'HEAD') return { status: 405, body: 'This page is read-only.' };
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');

  const asset = assets.get(pathname);
  if (asset) return { type: asset.type, body: await readFile(packagePath(`dist/browser/${asset.file}`)) };
  if (pathname === '/healthz') return sources.isHealthy() ? { body: 'ok\n' } : { status: 503, body: 'stalled\n' };
  if (pathname === '/metrics') {
    return (await import('../report/metrics.ts')).renderMetrics(sources.db, sources.isHealthy());
  }
  if (!pathname.startsWith('/api/')) return notFound;
  if (!hasToken(request, token)) return { status: 401, body: 'Open the link that `warpbeam ui` prints.' };
  const data = await (await import('./api.ts')).answerApi(sources, pathname, searchParams);
  return data === undefined ? notFound : { type: 'application/json', body: JSON.stringify(data) };
}
