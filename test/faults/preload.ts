// Loaded into the agent with --import, so that the product needs no switch for tests.
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';

export interface Order {
  clockOffsetMs?: number;
  /** Die at the next point of this kind, passing over the `wellTried` ones for a while. */
  dieAt?: { kind: 'store' | 'launch'; wellTried: string[] };
}

const require = createRequire(import.meta.url);
const patienceMs = 700;
const realElapsed = performance.now.bind(performance);
let clockOffsetMs = Number(process.env.FAULTS_CLOCK_OFFSET_MS);
let armed: (Order['dieAt'] & { since: number }) | undefined;

function point(kind: string, name: string, lastAct = () => {}) {
  if (armed?.kind !== kind || (armed.wellTried.includes(name) && realElapsed() - armed.since < patienceMs)) return;
  lastAct();
  writeSync(1, `\ndied ${name}\n`);
  process.kill(process.pid, 'SIGKILL');
}

function steerClocks() {
  const now = (
    (real) => () =>
      real() + clockOffsetMs
  )(Date.now);
  Date.now = now;
  globalThis.Date = new Proxy(Date, {
    construct: (real, args, made) => Reflect.construct(real, args.length ? args : [now()], made),
  });
  // Back-offs and grace periods of minutes pass in seconds.
  const speed = Number(process.env.FAULTS_SPEED);
  performance.now = () => realElapsed() * speed;
}

/** A write inside a transaction has no effect until the commit, so the points are on both sides of each commit. */
function watchStore() {
  const Database = require('better-sqlite3');
  const statement = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'));
  const { run } = statement;
  let pending: string | undefined;
  statement.run = function (...parameters) {
    const source = this.source.replace(/\s+/g, ' ').trim().slice(0, 60);
    const writes = /^(INSERT|UPDATE|REPLACE|DELETE)/.test(source);
    if (source.startsWith('BEGIN')) pending = undefined;
    if (writes && this.database.inTransaction) pending ??= source;
    const write = source === 'COMMIT' ? pending : writes && !this.database.inTransaction && source;
    if (write) point('store', `before ${write}`);
    const result = run.apply(this, parameters);
    if (write) point('store', `after ${write}`);
    return result;
  };
}

function watchLaunches() {
  const { Client } = require('ssh2');
  const { exec } = Client.prototype;
  Client.prototype.exec = function (command, opened) {
    return exec.call(this, command, (error, channel) => {
      if (channel) watchChannel(channel);
      opened(error, channel);
    });
  };
}

function watchChannel(channel) {
  const write = channel.write.bind(channel);
  let step: string | undefined;
  channel.prependListener('data', () => step && point('launch', `at the answer to ${step}`));
  channel.write = (text) => {
    step = text.startsWith("'wb_call'") ? /wb_(detach|stop|make_root)/.exec(text)?.[1] : undefined;
    if (!step) return write(text);
    point('launch', `before ${step}`);
    point('launch', `halfway through sending ${step}`, () => write(text.slice(0, text.length / 2)));
    point('launch', `after sending ${step}`, () => write(text));
    return write(text);
  };
}

if (isMainThread) {
  steerClocks();
  watchStore();
  watchLaunches();
  process.on('message', (order: Order) => {
    clockOffsetMs = order.clockOffsetMs ?? clockOffsetMs;
    armed = order.dieAt ? { ...order.dieAt, since: realElapsed() } : armed;
  });
  process.on('disconnect', () => process.exit(1)).channel.unref();
}
