/** Input past these is refused. They are set well above real use. */
export const limits = {
  fileBytes: 16 * 1024 * 1024,
  jobsPerBatch: 20_000,
  importedStatements: 500_000,
  /** `$(` and `${` inside one another. */
  scriptDepth: 100,
  nameLength: 255,
  tasksPerJob: 1_000_000,
  samplesPerFile: 100_000,
  taskSeconds: 365 * 86_400,
  simulatedSlots: 100_000,
  /** Tasks times runs in the noise experiment, which draws a time for each. */
  noisyTasks: 20_000_000,
  yamlDepth: 32,
  /** Keys, values, punctuation and line ends. */
  yamlTokens: 2_000_000,
  yamlAliases: 100_000,
  /** What a YAML file would come to with every alias written out. */
  yamlExpandedBytes: 64 * 1024 * 1024,
  backfillJobs: 100_000,
  agentLogBytes: 20 * 1024 * 1024,
  replyBytes: 128 * 1024 * 1024,
  /** Each of a driver's two logs. Past it, only the last `logTailBytes` are kept. */
  logBytes: 256 * 1024 * 1024,
  logTailBytes: 1024 * 1024,
  /** Mentions of an id taken from each of those logs: two for each application. */
  loggedIds: 4_000,
} as const;
