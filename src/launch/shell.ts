import { UnreachableError } from '../errors.ts';
import { limits } from '../limits.ts';
import { type Channel, type OpenChannel, readyLine } from './channel.ts';
import { commandLine, libraryScript, nonce } from './script.ts';

export interface Reply {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** A long-lived bash that answers one call at a time. Once a call gets no answer, it and all later calls fail. */
export class Shell {
  /** Calls that are running or waiting their turn. */
  load = 0;
  private readonly lifetime = new AbortController();
  private turn: Promise<unknown> = Promise.resolve();
  private channel?: Channel;
  private onOutput?: (chunk: Buffer) => void;

  constructor(
    private readonly name: string,
    private readonly open: OpenChannel,
    private readonly connectSeconds: number,
  ) {}

  get broken(): boolean {
    return this.lifetime.signal.aborted;
  }

  call(script: string, seconds: number): Promise<Reply> {
    this.load++;
    const reply = this.turn.then(async () => {
      const channel = (this.channel ??= await this.within(this.connectSeconds, () => this.connect()));
      return this.within(seconds, () => this.exchange(channel, script));
    });
    this.turn = reply.catch(() => undefined).then(() => this.load--);
    return reply;
  }

  close(): void {
    this.fail('the connection was closed');
  }

  private fail(cause: string): void {
    this.lifetime.abort(new UnreachableError(`${this.name}: ${cause}`));
  }

  private async within<T>(seconds: number, work: () => Promise<T>): Promise<T> {
    const { signal } = this.lifetime;
    signal.throwIfAborted();
    const timer = setTimeout(() => this.fail(`no answer in ${seconds} s`), seconds * 1000);
    let onAbort = (): void => undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        onAbort = () => reject(signal.reason as Error);
        signal.addEventListener('abort', onAbort);
        work().then(resolve, (error) => this.lifetime.abort(error));
      });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
    }
  }

  private async connect(): Promise<Channel> {
    const channel = await this.open(this.lifetime);
    channel.stdin.on('error', () => this.fail('the shell ended'));
    channel.stdout.on('data', (chunk: Buffer) => this.onOutput?.(chunk));
    channel.stderr.resume();
    await this.readUntil(`${readyLine}\n`);
    channel.stdin.write(libraryScript());
    return channel;
  }

  private async exchange(channel: Channel, script: string): Promise<Reply> {
    const mark = nonce();
    // The script is one quoted word, so one that is cut short on its way is a syntax error and does nothing.
    channel.stdin.write(`${commandLine('wb_call', mark, script)}\n`);
    const output = await this.readUntil(`${mark}.`);
    const start = output.indexOf(mark) + mark.length;
    const end = output.indexOf(mark, start);
    const [, stderr = '', code] = output.subarray(end).toString().split(mark);
    return { code: Number(code), stdout: output.subarray(start, end), stderr };
  }

  private readUntil(ending: string): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    let recent = Buffer.alloc(0);
    return new Promise((resolve) => {
      this.onOutput = (chunk) => {
        chunks.push(chunk);
        size += chunk.length;
        recent = Buffer.concat([recent.subarray(-ending.length), chunk]);
        if (size > limits.replyBytes) this.fail(`the answer is over ${limits.replyBytes / 1024 ** 2} MiB`);
        if (!recent.includes(ending)) return;
        this.onOutput = undefined;
        resolve(Buffer.concat(chunks));
      };
    });
  }
}
