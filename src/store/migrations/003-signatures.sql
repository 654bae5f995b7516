CREATE TABLE signature_samples (
  job TEXT NOT NULL,
  tuned TEXT NOT NULL,
  source TEXT NOT NULL,
  tasks INTEGER NOT NULL,
  seconds REAL NOT NULL,
  inputBytes INTEGER,
  clusterMb INTEGER,
  recordedAt INTEGER NOT NULL
);
CREATE INDEX signature_samples_by_job ON signature_samples (job);
