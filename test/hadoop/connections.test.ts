import nock from 'nock';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { UnreachableError } from '../../src/errors.ts';
import { scratchDirectory } from '../support/cli.ts';
import { listen, testCluster } from '../support/hadoop-rest.ts';

// These faults are below HTTP, so they need real sockets.
nock.restore();
afterEach(() => vi.unstubAllEnvs());

const answer: RequestListener = (_, response) => response.end('{"apps":null}');
const serve = async (listener: RequestListener) => `http://127.0.0.1:${await listen(createServer(listener))}`;
const ask = (urls: string[], more = {}) =>
  testCluster({ resourceManagers: urls, ...more }).resourceManager.taggedApplications(['t']);

test('a server that never answers is given up on', async () => {
  await expect(ask([await serve(() => {})], { timeoutSeconds: 0.2 })).rejects.toThrow(/no answer in 0.2s/);
});

test('a reply that trickles is given up on', async () => {
  const url = await serve((_, response) => {
    const timer = setInterval(() => response.write(' '), 20);
    response.on('close', () => clearInterval(timer));
  });
  await expect(ask([url], { timeoutSeconds: 0.3 })).rejects.toThrow(/no answer in 0.3s/);
});

test('a connection cut in mid-reply goes on to the next ResourceManager', async () => {
  const cut = await serve((_, response) => response.write('{"apps":', () => response.destroy()));
  await expect(ask([cut])).rejects.toThrow(UnreachableError);
  expect(await ask([cut, await serve(answer)])).toEqual([]);
});

test('an endless reply is refused at the size limit', async () => {
  const spaces = Buffer.alloc(2 ** 20, ' ');
  const url = await serve((_, response) =>
    new Readable({
      read() {
        this.push(spaces);
      },
    }).pipe(response),
  );
  await expect(ask([url], { timeoutSeconds: 100 })).rejects.toThrow(/over 128 MiB/);
});

test('a proxy in the environment is not used', async () => {
  const proxy = await serve((_, response) => response.writeHead(502).end());
  for (const name of ['http_proxy', 'HTTP_PROXY']) vi.stubEnv(name, proxy);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  expect(await ask([await serve(answer)])).toEqual([]);
});

test('a private certificate is trusted only through ca_file', async () => {
  const directory = scratchDirectory();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=rm';
  execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
    cwd: directory,
    stdio: 'ignore',
  });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(directory, name)));
  const url = `https://127.0.0.1:${await listen(createSecureServer({ key, cert }, answer))}`;
  await expect(ask([url])).rejects.toThrow(/self-signed.*hadoop.ca_file/);
  expect(await ask([url], { caFile: join(directory, 'cert') })).toEqual([]);
});
