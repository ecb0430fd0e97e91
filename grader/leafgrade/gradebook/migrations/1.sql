-- Format 1: records as JSON. A released migration never changes.
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE entries (json TEXT NOT NULL);
CREATE TABLE results (digest TEXT PRIMARY KEY, key TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE decisions (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE outputs (path TEXT, digest TEXT, PRIMARY KEY (path, digest)) WITHOUT ROWID;
