-- createdAt by the ResourceManager's clock, which is the one that applications are timed by.
ALTER TABLE attempts ADD COLUMN clusterCreatedAt INTEGER;
