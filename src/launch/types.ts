import type { Step } from '../batch/types.ts';

/** The host name of attempts launched on the agent's own machine. */
export const localHost = 'local';

export interface LaunchRequest {
  /** Unique to the attempt; names its run directory. */
  tag: string;
  step: Step;
  env: Record<string, string>;
  cwd?: string;
  /** Hadoop properties for the attempt's HADOOP_CONF_DIR overlay. With none, no overlay is made. */
  overlay: Record<string, string>;
  /** The DIR of a typed `hadoop --config DIR`, which the overlay is then built on. */
  confDir?: string;
}

export type DriverState =
  /** No run directory: no launch has claimed it yet. */
  | { kind: 'unclaimed' }
  /** Proven never to have started, and it never can. */
  | { kind: 'never-started' }
  | { kind: 'running' }
  | { kind: 'exited'; code: number }
  /** Started, and proven dead with no exit status. */
  | { kind: 'gone' };

export interface DriverReport {
  state: DriverState;
  /** Ids that the client logged as submitted. They are claims until the ResourceManager confirms them. */
  submittedIds: string[];
  /** Ids that it logged just before submitting, so they are known even if it dies at that moment. Some never arrive. */
  announcedIds?: string[];
  /** The client logged a `job_local` id: it ran on the edge node and not on YARN. */
  ranLocally: boolean;
}

export type LogStream = 'stdout' | 'stderr';

export interface ToolResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Calls that get no answer throw UnreachableError or AuthenticationError: the outcome is then unknown. */
export interface Launcher {
  /** The first edge node that answers. */
  chooseHost(): Promise<string>;
  /** Starts the driver detached, at most once however often it is called with the same tag. */
  launch(host: string, request: LaunchRequest): Promise<void>;
  /** One round trip for all the tags. */
  inspect(host: string, tags: string[]): Promise<Map<string, DriverReport>>;
  /** Signals the driver and all it started. An unclaimed tag is claimed, so that a late launch cannot start it. */
  stop(host: string, tag: string, signal: 'TERM' | 'KILL'): Promise<void>;
  /** A negative offset counts from the end. At most 1 MiB a call. */
  readLog(host: string, tag: string, stream: LogStream, offset: number): Promise<{ bytes: Buffer; nextOffset: number }>;
  /** Removes run directories of ended attempts. */
  remove(host: string, tags: string[]): Promise<void>;
  /** Runs a short command, such as `hadoop fs`, to its end in the environment that drivers get. */
  runTool(host: string, words: string[], overlay?: Record<string, string>): Promise<ToolResult>;
  close(): void;
}
