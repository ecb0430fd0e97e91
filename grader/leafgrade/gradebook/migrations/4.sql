-- Format 4: the errors and wrong results behind each lost topic, and hints.
ALTER TABLE results ADD COLUMN symptoms JSON TEXT NOT NULL DEFAULT '[]';

CREATE TABLE hints (
    submission TEXT PRIMARY KEY, key TEXT NOT NULL, steps JSON TEXT NOT NULL,
    contradicted JSON TEXT NOT NULL
);
