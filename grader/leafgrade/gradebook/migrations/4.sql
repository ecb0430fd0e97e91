-- Format 4: the errors and wrong results behind each lost topic.
ALTER TABLE results ADD COLUMN symptoms JSON TEXT NOT NULL DEFAULT '[]';
