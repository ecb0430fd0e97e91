-- Format 2: a table for each kind of record. docs/gradebook.md describes them.
ALTER TABLE sources RENAME TO contents;
ALTER TABLE results RENAME TO old_results;
ALTER TABLE decisions RENAME TO old_decisions;

-- What was handed in.

CREATE TABLE assignment (
    lab JSON TEXT NOT NULL, rules JSON TEXT NOT NULL, result_key TEXT NOT NULL, course TEXT,
    roster_file TEXT, downloads JSON TEXT NOT NULL, left_out JSON TEXT NOT NULL,
    runs INTEGER NOT NULL, made_up INTEGER NOT NULL, published_settings TEXT NOT NULL
);
INSERT INTO assignment SELECT
    json_extract(json, '$.lab'), json_extract(json, '$.rules'), json_extract(json, '$.result_key'),
    json_extract(json, '$.course'), json_extract(json, '$.roster_file'),
    json_extract(json, '$.sources'), '[]',
    json_extract(json, '$.runs'), json_extract(json, '$.made_up'), ''
FROM facts WHERE name = 'assignment';

CREATE TABLE roster (
    srn TEXT PRIMARY KEY, name TEXT NOT NULL, platform_ids JSON TEXT NOT NULL, late INTEGER,
    handed_in INTEGER NOT NULL, team TEXT NOT NULL
);
INSERT INTO roster SELECT
    json_extract(value, '$.srn'), json_extract(value, '$.name'),
    json_extract(value, '$.platform_ids'), json_extract(value, '$.late'),
    json_extract(value, '$.late') IS NOT NULL, ''
FROM json_each((SELECT json FROM facts WHERE name = 'roster'));

CREATE TABLE files (
    id INTEGER PRIMARY KEY, download TEXT NOT NULL, path TEXT NOT NULL, names JSON TEXT NOT NULL,
    kind TEXT NOT NULL, reason TEXT NOT NULL, digest TEXT NOT NULL, unrelated INTEGER NOT NULL,
    first_run INTEGER NOT NULL, gone_run INTEGER NOT NULL,
    account TEXT NOT NULL, platform_ids JSON TEXT NOT NULL, account_name TEXT NOT NULL,
    login TEXT NOT NULL, time TEXT, serial INTEGER NOT NULL, late INTEGER, assignment TEXT NOT NULL
);
INSERT INTO files SELECT
    rowid, json_extract(json, '$.source'), json_extract(json, '$.file'),
    json_extract(json, '$.names'), replace(json_extract(json, '$.kind'), 'litter', 'system'),
    ifnull(json_extract(json, '$.reason'), ''), ifnull(json_extract(json, '$.digest'), ''),
    ifnull(json_extract(json, '$.unrelated'), 0),
    ifnull(json_extract(json, '$.seen'), 0), ifnull(json_extract(json, '$.gone'), 0),
    ifnull(json_extract(json, '$.upload.uploader'), ''),
    ifnull(json_extract(json, '$.upload.ids'), '[]'),
    ifnull(json_extract(json, '$.upload.name'), ''),
    ifnull(json_extract(json, '$.upload.account'), ''), json_extract(json, '$.upload.time'),
    ifnull(json_extract(json, '$.upload.serial'), 0), json_extract(json, '$.upload.late'),
    ifnull(json_extract(json, '$.upload.dropbox'), '')
FROM entries;
UPDATE files SET kind = 'refused',
    reason = 'leafgrade 0.1.0 did not keep notebooks, so `grade` must read it again'
WHERE kind = 'document' AND reason LIKE 'a notebook%';

CREATE TABLE submission_files (
    submission TEXT NOT NULL, name TEXT NOT NULL, content TEXT NOT NULL REFERENCES contents,
    PRIMARY KEY (submission, name)
) WITHOUT ROWID;

-- What the sandbox found.

CREATE TABLE results (
    submission TEXT PRIMARY KEY, key TEXT NOT NULL, verdicts JSON TEXT NOT NULL,
    load_failure JSON TEXT, machine_fault TEXT NOT NULL, causes JSON TEXT NOT NULL,
    example JSON TEXT, advisories JSON TEXT NOT NULL, wrong_outputs TEXT NOT NULL,
    confined INTEGER NOT NULL, other_lab TEXT NOT NULL, version_needed TEXT NOT NULL
);
INSERT INTO results SELECT
    digest, key, json_extract(json, '$.verdicts'), json_extract(json, '$.load_failure'),
    json_extract(json, '$.machine_fault'), json_extract(json, '$.causes'),
    json_extract(json, '$.example'), json_extract(json, '$.advisories'),
    json_extract(json, '$.wrong_outputs'), json_extract(json, '$.confined'),
    ifnull(json_extract(json, '$.other_lab'), ''), ifnull(json_extract(json, '$.version_needed'), '')
FROM old_results;

CREATE TABLE similar_groups (files JSON TEXT NOT NULL, evidence JSON TEXT NOT NULL);
INSERT INTO similar_groups SELECT json_extract(value, '$.files'), json_extract(value, '$.evidence')
FROM json_each((SELECT json FROM facts WHERE name = 'similar'));

-- What staff decided.

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY, srn TEXT NOT NULL, reason TEXT NOT NULL, made_by TEXT NOT NULL,
    made_at TEXT NOT NULL, run INTEGER NOT NULL, score REAL, max_score REAL NOT NULL,
    adjustment REAL, file TEXT NOT NULL, digest TEXT NOT NULL, owners JSON TEXT NOT NULL,
    ignored INTEGER NOT NULL, undoes INTEGER REFERENCES decisions,
    digests JSON TEXT NOT NULL, accounts JSON TEXT NOT NULL, roster_ids JSON TEXT NOT NULL
);
INSERT INTO decisions SELECT
    number, json_extract(json, '$.srn'), json_extract(json, '$.reason'), json_extract(json, '$.by'),
    json_extract(json, '$.at'), json_extract(json, '$.run'), json_extract(json, '$.score'),
    ifnull(json_extract(json, '$.max_score'), 0), NULL,
    ifnull(json_extract(json, '$.file'), ''), ifnull(json_extract(json, '$.digest'), ''),
    CASE WHEN json_extract(json, '$.owner') IS NULL THEN '[]'
         ELSE json_array(json_extract(json, '$.owner')) END,
    ifnull(json_extract(json, '$.ignore'), 0), json_extract(json, '$.undoes') + 1,
    ifnull(json_extract(json, '$.digests'), '[]'), '[]', '[]'
FROM old_decisions;
-- Where the bytes leave no doubt of the account, the decision can follow it to another id.
UPDATE decisions SET accounts = ifnull((
    SELECT json_group_array(DISTINCT account) FROM files
    WHERE first_run <= run AND files.digest IN (SELECT value FROM json_each(digests))
    GROUP BY NULL HAVING count(DISTINCT account) = 1 AND max(account) != ''
), '[]') WHERE owners = '[]';

CREATE TABLE comments (decision INTEGER PRIMARY KEY REFERENCES decisions, comment TEXT NOT NULL);

-- What follows from all of that. Of format 1 only the marks are known, to tell which of them move.

CREATE TABLE students (srn TEXT PRIMARY KEY, name TEXT NOT NULL, platform_ids JSON TEXT NOT NULL);
CREATE TABLE submissions (
    srn TEXT NOT NULL, digest TEXT NOT NULL, file INTEGER NOT NULL REFERENCES files,
    PRIMARY KEY (srn, digest, file)
);
CREATE TABLE marks (
    srn TEXT PRIMARY KEY REFERENCES students, status TEXT NOT NULL, score REAL,
    max_score REAL NOT NULL DEFAULT 0, raw_score REAL, penalty REAL NOT NULL DEFAULT 0,
    adjustment REAL NOT NULL DEFAULT 0, overridden INTEGER NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0, file TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '', notes JSON TEXT NOT NULL DEFAULT '[]'
);
CREATE TABLE item_scores (
    srn TEXT NOT NULL REFERENCES students, item TEXT NOT NULL, score REAL NOT NULL,
    PRIMARY KEY (srn, item)
) WITHOUT ROWID;
INSERT INTO students SELECT key, '', '[]'
FROM json_each((SELECT json FROM facts WHERE name = 'marks'));
INSERT INTO marks (srn, status, score) SELECT key, json_extract(value, '$[0]'), json_extract(value, '$[1]')
FROM json_each((SELECT json FROM facts WHERE name = 'marks'));

DROP TABLE facts;
DROP TABLE entries;
DROP TABLE old_results;
DROP TABLE old_decisions;
