-- Format 6: the figure of each topic that is marked by a measure.
ALTER TABLE results ADD COLUMN figures JSON TEXT NOT NULL DEFAULT '{}';
