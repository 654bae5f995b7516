CREATE TABLE past_runs (
  jobId TEXT PRIMARY KEY,
  -- Finds the runs of a command that warpbeam did not launch.
  lookupKey TEXT NOT NULL,
  finishedAt INTEGER NOT NULL,
  clusterMb INTEGER,
  run TEXT NOT NULL
);
CREATE INDEX past_runs_by_key ON past_runs (lookupKey, finishedAt);
CREATE INDEX past_runs_by_finish ON past_runs (finishedAt);
