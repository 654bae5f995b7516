import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Order } from './preload.ts';

const build = process.env.FAULTS_BUILD;
const command = join(build, 'dist/warpbeam.js');

interface Life {
  child: ChildProcess;
  output: string;
  /** False if it ended without getting to work. */
  started: Promise<boolean>;
  ended: Promise<unknown>;
  over: boolean;
  doomed?: boolean;
}

/** The built command as a black box, started again whenever it dies, as systemd would. */
export class Agent {
  /** How often it has died at each point. */
  readonly points = new Map<string, number>();
  /** The last words of agents that were at work and ended unasked. */
  readonly crashes: string[] = [];
  private clockOffsetMs = 0;
  private life?: Life;

  constructor(
    private readonly home: string,
    private readonly speed: number,
  ) {}

  run(...args: string[]) {
    return new Promise<{ failed: boolean; stdout: string; stderr: string }>((finish) =>
      execFile(process.execPath, [command, ...args], { cwd: this.home, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
        finish({ failed: error !== null, stdout, stderr }),
      ),
    );
  }

  async atWork() {
    for (let tries = 0; tries < 50; tries++) {
      if (!this.life || this.life.over) this.life = this.spawn();
      if ((await this.life.started) && !this.life.over) return this.life;
      await sleep(100);
    }
    throw new Error(`the agent does not start: ${this.life.output}`);
  }

  async signal(signal: NodeJS.Signals) {
    const { life } = this;
    if (!life) return;
    life.doomed = true;
    life.child.kill(signal);
    await life.ended;
  }

  /** Gives false if no such point came up in time, and it was killed anyway. */
  async killAt(kind: Order['dieAt']['kind'], patienceMs: number) {
    const life = await this.atWork();
    const counts = [...this.points.values()].sort((a, b) => a - b);
    const usual = counts[Math.floor(counts.length / 2)];
    life.doomed = true;
    this.tell({
      dieAt: { kind, wellTried: [...this.points].filter(([, count]) => count >= usual).map(([name]) => name) },
    });
    await Promise.race([life.ended, sleep(patienceMs, undefined, { ref: false })]);
    await this.signal('SIGKILL');
    const name = /^died (.*)$/m.exec(life.output)?.[1];
    if (name) this.points.set(name, (this.points.get(name) ?? 0) + 1);
    return name !== undefined;
  }

  /** Gives true if a second agent got to work while the first, frozen as if overloaded, still owned the store. */
  async admitsRival() {
    const first = await this.atWork();
    first.child.kill('SIGSTOP');
    const rival = this.spawn();
    const admitted = (await rival.started) && !first.over;
    rival.doomed = true;
    rival.child.kill('SIGKILL');
    await rival.ended;
    first.child.kill('SIGCONT');
    return admitted;
  }

  setClock(offsetMs: number) {
    this.clockOffsetMs = offsetMs;
    this.tell({ clockOffsetMs: offsetMs });
  }

  private tell(order: Order) {
    this.life?.child.send(order, () => {});
  }

  private spawn(): Life {
    const child = spawn(process.execPath, ['--import', join(build, 'preload.js'), command, 'agent'], {
      cwd: this.home,
      env: { ...process.env, FAULTS_SPEED: String(this.speed), FAULTS_CLOCK_OFFSET_MS: String(this.clockOffsetMs) },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    const life = { child, output: '', over: false } as Life;
    const hasStarted = () => life.output.includes('agent started');
    life.ended = new Promise((resolve) => child.on('close', resolve)).then(() => {
      life.over = true;
      if (hasStarted() && !life.doomed) this.crashes.push(life.output.slice(-600));
    });
    life.started = new Promise((resolve) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          life.output += text;
          appendFileSync(join(this.home, 'agents.log'), text);
          if (hasStarted()) resolve(true);
        });
      }
      void life.ended.then(() => resolve(false));
    });
    return life;
  }
}
