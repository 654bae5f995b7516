import type { SshAddress, SshConfig } from '../config/types.ts';
import { AuthenticationError, UnreachableError } from '../errors.ts';
import { localChannel, type OpenChannel, ownEnvironment } from './channel.ts';
import { type Reply, Shell } from './shell.ts';
import { localHost } from './types.ts';

const localSeconds = 60;
const toolShells = 3;
const shunMs = 60_000;

export const hostName = ({ host, port }: SshAddress): string => `${host}:${port}`;

/** An attempt's host may have left the config since its launch, so the address comes from the name. */
function channelTo(name: string, ssh: SshConfig | undefined): OpenChannel {
  if (name === localHost) return localChannel({ cwd: '/', env: ownEnvironment() });
  return async (lifetime) => {
    const [, host, port] = /^(.+):(\d+)$/.exec(name) ?? [];
    if (!ssh || !host) throw new UnreachableError(`${name} cannot be reached: launch.ssh is not configured`);
    const { openSshChannel } = await import('./ssh/connect.ts');
    return openSshChannel(ssh, { host, port: Number(port) }, lifetime);
  };
}

/** What a function of shell/ printed, or its refusal as an error. */
export function outputOf(host: string, { code, stdout, stderr }: Reply): Buffer {
  if (code === 0) return stdout;
  const message = `${host}: ${stderr.trim().split('\n').slice(-3).join('; ')}`;
  throw stderr.includes('kinit failed for') ? new AuthenticationError(message) : new UnreachableError(message);
}

/** One host's shells, opened when first needed and again when they break. Slow tools never hold up a poll. */
export class EdgeNode {
  private control?: Shell;
  private tools: Shell[] = [];
  private failedAt = -Infinity;
  private readonly seconds: number;

  constructor(
    private readonly name: string,
    private readonly ssh: SshConfig | undefined,
  ) {
    this.seconds = ssh && name !== localHost ? ssh.timeoutSeconds : localSeconds;
  }

  get failedLately(): boolean {
    return performance.now() - this.failedAt < shunMs;
  }

  async call(script: string): Promise<Buffer> {
    if (!this.control || this.control.broken) this.control = this.newShell();
    try {
      return outputOf(this.name, await this.control.call(script, this.seconds));
    } catch (error) {
      this.failedAt = performance.now();
      throw error;
    }
  }

  async callTool(script: string, seconds: number): Promise<Reply> {
    this.tools = this.tools.filter((shell) => !shell.broken).sort((a, b) => a.load - b.load);
    let [shell] = this.tools;
    if (!shell || (shell.load > 0 && this.tools.length < toolShells)) this.tools.push((shell = this.newShell()));
    return shell.call(script, seconds + this.seconds);
  }

  close(): void {
    for (const shell of [this.control, ...this.tools]) shell?.close();
  }

  private newShell(): Shell {
    return new Shell(this.name, channelTo(this.name, this.ssh), this.seconds);
  }
}
