-- Times are RFC 3339 text in UTC. Columns that are marked JSON hold what the API shows.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    is_admin INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

CREATE TABLE tokens (
    sha256 TEXT PRIMARY KEY, -- a token is 256 random bits, so a fast hash keeps it safe
    user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    label TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;

-- A dataset that is `importing` is its own entry in the queue.
CREATE TABLE datasets (
    serial INTEGER PRIMARY KEY, -- the order of arrival; never shown
    id TEXT NOT NULL UNIQUE,
    owner INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    build TEXT,
    files TEXT NOT NULL, -- JSON [{name, size, sha256}]; file number N is datasets/ID/N
    status TEXT NOT NULL DEFAULT 'importing' CHECK (status IN ('importing', 'ready', 'failed')),
    summary TEXT, -- JSON
    warnings TEXT NOT NULL DEFAULT '[]', -- JSON
    error TEXT, -- JSON
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    UNIQUE (owner, name)
) STRICT;
CREATE INDEX datasets_by_status ON datasets (status);

CREATE TABLE jobs (
    serial INTEGER PRIMARY KEY, -- the order of arrival; never shown
    id TEXT NOT NULL UNIQUE,
    owner INTEGER NOT NULL REFERENCES users,
    type TEXT NOT NULL,
    name TEXT,
    status TEXT NOT NULL DEFAULT 'queued'
        CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')),
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    started_at TEXT,
    finished_at TEXT,
    inputs TEXT NOT NULL, -- JSON: for each input an id, a list of ids, or {lines} if it is inline
    parameters TEXT NOT NULL, -- JSON, with the defaults of the day it was accepted
    summary TEXT, -- JSON
    warnings TEXT NOT NULL DEFAULT '[]', -- JSON
    provenance TEXT, -- JSON
    error TEXT -- JSON
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_owner ON jobs (owner);

-- The datasets that unfinished jobs need, and that therefore cannot be deleted.
CREATE TABLE needs (
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    dataset TEXT NOT NULL REFERENCES datasets (id),
    PRIMARY KEY (job, dataset)
) STRICT, WITHOUT ROWID;
CREATE INDEX needs_by_dataset ON needs (dataset);

CREATE TRIGGER release_needs AFTER UPDATE OF status ON jobs
WHEN new.status NOT IN ('queued', 'running')
BEGIN
    DELETE FROM needs WHERE job = new.id;
END;
