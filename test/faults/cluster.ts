/** An application as it really was, whatever the agent was told. */
export interface TrueApplication {
  id: string;
  /** JOB@TAG, or `foreign`. */
  name: string;
  state: 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'KILLED';
  finishedAt?: number;
}

export interface Cluster {
  resourceManagerPort: number;
  jobHistoryPort: number;
  confDir: string;
  /** For the driver. */
  env: Record<string, string>;
  applications(): Promise<TrueApplication[]>;
  restart(server: 'resourceManager' | 'jobHistory'): Promise<void>;
  close(): Promise<void>;
}
