import type { BatchSettings, JobSettings } from '../batch/types.ts';

export interface HadoopConfig {
  /** Where *-site.xml is read on this machine, for whatever is not given here. */
  confDir?: string;
  /** Base URLs. Empty means discover them. */
  resourceManagers: string[];
  jobHistory?: string;
  /** The user whose jobs these are, as YARN knows them. */
  user: string;
  /** The queue of jobs that name none. Without it, the site's. */
  queue?: string;
  caFile?: string;
  /** With no keytab, the ticket cache that warpbeam was started with is used. */
  kerberos?: { principal?: string; keytab?: string };
  countVcores: boolean;
  timeoutSeconds: number;
}

export interface SshLogin {
  user: string;
  keyFile?: string;
  passphraseFile?: string;
  passwordFile?: string;
  /** An ssh-agent socket. */
  agent?: string;
  knownHosts: string[];
}

export interface SshAddress {
  host: string;
  port: number;
}

export interface SshConfig extends SshLogin {
  /** Edge nodes, in order of preference. */
  hosts: SshAddress[];
  jump?: SshAddress & SshLogin;
  timeoutSeconds: number;
}

/** Paths here are on the edge node. */
export interface LaunchConfig {
  /** Without it, jobs are launched by a local shell. */
  ssh?: SshConfig;
  /** The `hadoop` command; its directory is put first on PATH. Without it, PATH is searched. */
  hadoop?: string;
  confDir?: string;
  /** Sourced before every command. */
  envFile?: string;
  env: Record<string, string>;
  /** Holds one directory for each attempt. A relative path starts at the launch user's home. */
  runDir: string;
  kerberos?: { principal: string; keytab: string };
  maxRunning: number;
}

export interface Policy extends BatchSettings, JobSettings {
  /** Globs. A missing one matches everything. */
  match: { batch?: string; job?: string };
}

export const eventKinds = ['failed', 'lost', 'deadline-at-risk', 'not-started', 'finished', 'paused'] as const;
export type EventKind = (typeof eventKinds)[number];

export type Notifier = { on: EventKind[] } & ({ command: string[] } | { webhook: string });

/** Paths are absolute, except in `launch`. */
export interface Config {
  /** Undefined when running on defaults alone. */
  file?: string;
  stateDir: string;
  spoolDir: string;
  /** Batch files, or directories of them, that the agent schedules and that commands find by name. */
  batches: string[];
  hadoop: HadoopConfig;
  launch: LaunchConfig;
  /** For each setting, the first matching policy that has it wins. */
  policies: Policy[];
  notify: Notifier[];
  agent: {
    pollSeconds: number;
    /** How long a new arrival waits for others to be ordered with. */
    gatherSeconds: number;
    /** After this wait, a ready job goes ahead of later arrivals. */
    maxWaitSeconds: number;
    /** A scheduled batch with nothing launched by then raises `not-started`. */
    startGraceSeconds: number;
  };
  web: { enabled: boolean; host: string; port: number; allowedHosts: string[] };
  log: { level: 'error' | 'warn' | 'info' | 'debug' };
  retention: { logsSeconds: number; historySeconds: number };
}
