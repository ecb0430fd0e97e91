-- Format 5: which sandbox and Python gave each result, and the Pythons that a TA has added.
ALTER TABLE assignment ADD COLUMN sandbox JSON TEXT NOT NULL DEFAULT '{"kind":"native"}';
ALTER TABLE assignment ADD COLUMN wasm_was_asked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE assignment ADD COLUMN pythons JSON TEXT NOT NULL DEFAULT '[]';
UPDATE assignment SET published_settings = '';  -- so that marks.csv is rewritten, with its new column
UPDATE assignment SET sandbox = '{"kind":"none"}'
WHERE EXISTS (SELECT 1 FROM results WHERE key = result_key AND NOT confined);

ALTER TABLE results RENAME TO results_4;
CREATE TABLE results (
    submission TEXT PRIMARY KEY, key TEXT NOT NULL, verdicts JSON TEXT NOT NULL,
    load_failure JSON TEXT, machine_fault TEXT NOT NULL, causes JSON TEXT NOT NULL,
    example JSON TEXT, advisories JSON TEXT NOT NULL, wrong_outputs TEXT NOT NULL,
    sandbox JSON TEXT NOT NULL, other_lab TEXT NOT NULL, version_needed TEXT NOT NULL,
    symptoms JSON TEXT NOT NULL, versions JSON TEXT
);
INSERT INTO results SELECT
    submission, key, verdicts, load_failure, machine_fault, causes, example, advisories,
    wrong_outputs, json_object('kind', CASE WHEN confined THEN 'native' ELSE 'none' END),
    other_lab, version_needed, symptoms, NULL
FROM results_4;
DROP TABLE results_4;
