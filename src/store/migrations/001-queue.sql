-- Times are epoch milliseconds.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO settings VALUES ('storeId', json_quote(lower(hex(randomblob(16)))));

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  batch TEXT NOT NULL,
  date TEXT NOT NULL,
  timezone TEXT NOT NULL,
  kind TEXT NOT NULL,
  -- A schedule slot, a spool file or a random id. Being unique, it makes each of them run once.
  origin TEXT NOT NULL UNIQUE,
  file TEXT,
  orderName TEXT NOT NULL,
  objective TEXT NOT NULL,
  slots TEXT,
  createdAt INTEGER NOT NULL,
  admittedAt INTEGER,
  finishedAt INTEGER,
  -- The first plan's forecast.
  forecast TEXT
);
CREATE INDEX runs_by_batch ON runs (batch, date);
CREATE INDEX runs_by_finish ON runs (finishedAt);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  runId INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  name TEXT NOT NULL,
  -- BATCH/JOB: the same from night to night.
  key TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting',
  reason TEXT,
  held INTEGER NOT NULL DEFAULT 0,
  awaitsPaths INTEGER NOT NULL,
  -- When the job could first have started, for wait_timeout.
  waitingSince INTEGER,
  notBefore INTEGER NOT NULL DEFAULT 0,
  retriesUsed INTEGER NOT NULL DEFAULT 0,
  deadlineAt INTEGER,
  -- The drop-in process that will run the driver itself.
  callerPid INTEGER,
  rank INTEGER,
  -- The YARN queue that it was planned for; null for a step that needs no containers.
  queue TEXT,
  startedAt INTEGER,
  finishedAt INTEGER,
  spec TEXT NOT NULL,
  plan TEXT,
  firstPlan TEXT,
  UNIQUE (runId, name)
);
CREATE INDEX jobs_by_key ON jobs (key, id);
CREATE INDEX jobs_by_state ON jobs (state, rank);
CREATE INDEX jobs_by_run_state ON jobs (runId, state);
CREATE INDEX jobs_awaiting_paths ON jobs (state) WHERE awaitsPaths = 1;
CREATE INDEX jobs_with_caller ON jobs (state) WHERE callerPid IS NOT NULL;

CREATE TABLE edges (
  jobId INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  afterId INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  -- Null for the operator's own `after:`.
  reason TEXT,
  PRIMARY KEY (jobId, afterId)
) WITHOUT ROWID;
CREATE INDEX edges_by_after ON edges (afterId);

CREATE TABLE attempts (
  tag TEXT PRIMARY KEY,
  jobId INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  number INTEGER NOT NULL,
  host TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'launching',
  reason TEXT,
  createdAt INTEGER NOT NULL,
  -- The same moment by the ResourceManager's clock, which is the one that applications are timed by.
  clusterCreatedAt INTEGER,
  finishedAt INTEGER,
  exitCode INTEGER,
  stopCause TEXT,
  launchError TEXT,
  requestedReduces INTEGER,
  -- Hadoop properties that the attempt was given.
  properties TEXT NOT NULL,
  -- Declared outputs that were absent when it began, and so are its own work.
  ownOutputs TEXT,
  progress TEXT,
  -- 1 once JobHistory has been asked what Hadoop really used; `note` says what differed.
  readBack INTEGER NOT NULL DEFAULT 0,
  note TEXT,
  logsRemoved INTEGER NOT NULL DEFAULT 0,
  UNIQUE (jobId, number)
);
CREATE UNIQUE INDEX one_live_attempt_a_job ON attempts (jobId) WHERE finishedAt IS NULL;
CREATE INDEX attempts_to_read_back ON attempts (finishedAt) WHERE readBack = 0;
CREATE INDEX attempts_with_logs ON attempts (finishedAt) WHERE logsRemoved = 0;

CREATE TABLE applications (
  tag TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  id TEXT NOT NULL,
  state TEXT NOT NULL,
  diagnostics TEXT NOT NULL,
  trackingUrl TEXT,
  startedAt INTEGER,
  launchedAt INTEGER,
  finishedAt INTEGER,
  memoryMbSeconds INTEGER,
  PRIMARY KEY (tag, id)
);
CREATE INDEX applications_by_id ON applications (id);

CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  -- Raising the same event again does nothing.
  key TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  batch TEXT,
  date TEXT,
  job TEXT,
  message TEXT NOT NULL,
  createdAt INTEGER NOT NULL,
  deliveredTo TEXT NOT NULL DEFAULT '[]',
  tries INTEGER NOT NULL DEFAULT 0,
  -- Null once delivered or given up.
  nextTryAt INTEGER
);
CREATE INDEX events_to_deliver ON events (nextTryAt) WHERE nextTryAt IS NOT NULL;

CREATE TABLE usage (
  at INTEGER PRIMARY KEY,
  containers INTEGER NOT NULL,
  ourMb INTEGER NOT NULL,
  othersMb INTEGER NOT NULL,
  capacityMb INTEGER NOT NULL
);
