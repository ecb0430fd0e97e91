-- Format 7: the pairs of each group of similar files, what was compared, and what staff looked at.
ALTER TABLE similar_groups ADD COLUMN pairs JSON TEXT NOT NULL DEFAULT '[]';
UPDATE similar_groups SET files = json_set(files, '$[0].origin', 'reference')
WHERE json_extract(files, '$[0].srn') = 'reference';

CREATE TABLE comparison (
    compared INTEGER NOT NULL, against JSON TEXT NOT NULL, not_compared JSON TEXT NOT NULL
);
CREATE TABLE looks (
    one TEXT NOT NULL, other TEXT NOT NULL, made_by TEXT NOT NULL, made_at TEXT NOT NULL,
    PRIMARY KEY (one, other)
);
