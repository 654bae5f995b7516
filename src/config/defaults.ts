/** Defaults of the config file, spelt as a user would write them there. */
export const configDefaults = {
  stateDir: '~/.local/state/warpbeam',
  hadoopTimeout: '30s',
  runDir: '.warpbeam/runs',
  maxRunning: '16',
  sshPort: '22',
  sshTimeout: '20s',
  keyFiles: ['~/.ssh/id_ed25519', '~/.ssh/id_ecdsa', '~/.ssh/id_rsa'],
  knownHosts: ['~/.ssh/known_hosts', '/etc/ssh/ssh_known_hosts'],
  notifyOn: ['failed', 'lost', 'deadline-at-risk', 'not-started', 'paused'],
  poll: '500ms',
  gather: '1s',
  maxWait: '1h',
  startGrace: '15m',
  webHost: '127.0.0.1',
  webPort: '8642',
  logLevel: 'info',
  keepLogs: '30d',
  keepHistory: '400d',
};

export const scheduleDefaults = { catchUp: 'latest', overlap: 'queue' } as const;

/** These apply last, when neither the batch nor a policy has spoken. */
export const batchDefaults = { order: 'auto', objective: 'balanced' } as const;

export const jobDefaults = {
  reducerRule: 'planned',
  inject: 'overlay',
  weight: 1,
  retries: 0,
  retryDelaySeconds: 60,
  waitTimeoutSeconds: 6 * 3600,
} as const;
