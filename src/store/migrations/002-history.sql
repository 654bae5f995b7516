CREATE TABLE past_runs (
  jobId TEXT PRIMARY KEY,
  -- These two find the runs of a command that warpbeam did not launch.
  lookupKey TEXT NOT NULL,
  driverClass TEXT,
  finishedAt INTEGER NOT NULL,
  clusterMb INTEGER,
  run TEXT NOT NULL
);
CREATE INDEX past_runs_by_key ON past_runs (lookupKey, finishedAt);
CREATE INDEX past_runs_by_class ON past_runs (driverClass, finishedAt);
CREATE INDEX past_runs_by_finish ON past_runs (finishedAt);

-- Jobs that JobHistory has listed and that are not yet in past_runs.
CREATE TABLE history_backlog (
  jobId TEXT PRIMARY KEY,
  finishedAt INTEGER NOT NULL,
  tries INTEGER NOT NULL DEFAULT 0,
  nextTryAt INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX history_backlog_by_finish ON history_backlog (finishedAt);
