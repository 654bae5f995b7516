import type { LaunchConfig } from '../config/types.ts';
import { AuthenticationError, messageOf, UnreachableError } from '../errors.ts';
import { EdgeNode, hostName, outputOf } from './edge-node.ts';
import { callScript, checkedTag, commandLine, nonce, requestScript, toolSeconds } from './script.ts';
import {
  type DriverReport,
  type DriverState,
  type Launcher,
  type LaunchRequest,
  localHost,
  type LogStream,
  type ToolResult,
} from './types.ts';

const logChunkBytes = 1024 * 1024;
const killedStatus = 137;

function parseState(word: string): DriverState | undefined {
  if (/^\d+$/.test(word)) return { kind: 'exited', code: Number(word) };
  const kind = (['unclaimed', 'never-started', 'running', 'gone'] as const).find((name) => name === word);
  return kind && { kind };
}

export function launchHosts(config: LaunchConfig): string[] {
  return config.ssh?.hosts.map(hostName) ?? [localHost];
}

class ShellLauncher implements Launcher {
  private readonly nodes = new Map<string, EdgeNode>();
  /** Tags seen to start. If their every trace is wiped from the edge node, they are gone and not new. */
  private readonly started = new Set<string>();

  constructor(private readonly config: LaunchConfig) {}

  async chooseHost(): Promise<string> {
    const shunned = (host: string): number => Number(this.node(host).failedLately);
    const errors: unknown[] = [];
    for (const host of launchHosts(this.config).sort((a, b) => shunned(a) - shunned(b))) {
      try {
        await this.call(host, 'wb_make_root');
        return host;
      } catch (error) {
        errors.push(error);
      }
    }
    const Failure = errors.some((error) => error instanceof AuthenticationError)
      ? AuthenticationError
      : UnreachableError;
    throw new Failure(errors.map(messageOf).join('; '));
  }

  async launch(host: string, request: LaunchRequest): Promise<void> {
    const tag = checkedTag(request.tag);
    if (this.started.has(tag)) return;
    const wrapper = requestScript(this.config, request) + callScript(this.config, 'wb_wrapper', tag, nonce());
    const answer = await this.node(host).call(commandLine('wb_detach', tag, wrapper));
    if (answer.includes('wb-started')) this.started.add(tag);
  }

  async inspect(host: string, tags: string[]): Promise<Map<string, DriverReport>> {
    if (tags.length === 0) return new Map();
    const startedBefore = new Set(tags.filter((tag) => this.started.has(tag)));
    const lines = (await this.call(host, 'wb_inspect', ...tags.map(checkedTag))).toString().split('\n');
    const reports = new Map<string, DriverReport>();
    for (const [place, tag] of tags.entries()) {
      const [named, word = '', ...logged] = lines[place]?.split(' ') ?? [];
      let state = parseState(word);
      if (named !== tag || !state) throw new UnreachableError(`${host}: the answer about ${tag} was garbled`);
      if (state.kind === 'exited') this.started.add(tag);
      if (startedBefore.has(tag) && ['unclaimed', 'never-started'].includes(state.kind)) state = { kind: 'gone' };
      const submittedIds = [...new Set(logged.filter((id) => /^application_\d+_\d+$/.test(id)))];
      const announcedIds = logged
        .filter((id) => /^job_\d+_\d+$/.test(id))
        .map((id) => id.replace('job', 'application'));
      reports.set(tag, { state, submittedIds, announcedIds, ranLocally: logged.includes('job_local') });
    }
    return reports;
  }

  async stop(host: string, tag: string, signal: 'TERM' | 'KILL'): Promise<void> {
    await this.call(host, 'wb_stop', checkedTag(tag), signal);
  }

  async readLog(host: string, tag: string, stream: LogStream, offset: number): ReturnType<Launcher['readLog']> {
    const output = await this.call(host, 'wb_read_log', checkedTag(tag), stream, Math.trunc(offset), logChunkBytes);
    const lineEnd = output.indexOf('\n');
    const bytes = output.subarray(lineEnd + 1);
    return { bytes, nextOffset: Number(output.subarray(0, lineEnd).toString()) + bytes.length };
  }

  async remove(host: string, tags: string[]): Promise<void> {
    const script = callScript(this.config, 'wb_remove', ...tags.map(checkedTag));
    outputOf(host, await this.node(host).callTool(script, toolSeconds));
    for (const tag of tags) this.started.delete(tag);
  }

  async runTool(host: string, words: string[], overlay: Record<string, string> = {}): Promise<ToolResult> {
    const request: LaunchRequest = { tag: `tool-${nonce()}`, step: { kind: 'command', words }, env: {}, overlay };
    const script = requestScript(this.config, request) + callScript(this.config, 'wb_tool', request.tag);
    const reply = await this.node(host).callTool(script, toolSeconds);
    const [, stdout = '', code] = /^(.*)wb-exit-(\d+)$/s.exec(outputOf(host, reply).toString()) ?? [];
    if (code === undefined || Number(code) === killedStatus) {
      throw new UnreachableError(`${host}: ${words[0]} was cut off, or gave no answer in ${toolSeconds} s`);
    }
    return { code: Number(code), stdout, stderr: reply.stderr };
  }

  close(): void {
    for (const node of this.nodes.values()) node.close();
  }

  private call(host: string, ...call: (string | number)[]): Promise<Buffer> {
    return this.node(host).call(callScript(this.config, ...call));
  }

  private node(host: string): EdgeNode {
    const node = this.nodes.get(host) ?? new EdgeNode(host, this.config.ssh);
    this.nodes.set(host, node);
    return node;
  }
}

export function createLauncher(config: LaunchConfig): Launcher {
  return new ShellLauncher(config);
}
