-- The setting retention_days, and since when it has had this value. No row while it is 0.
CREATE TABLE retention (
    days INTEGER NOT NULL,
    since TEXT NOT NULL
) STRICT;

-- Users. A quota that is NULL sets no limit.
ALTER TABLE users ADD COLUMN is_disabled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN disk_mb INTEGER;
ALTER TABLE users ADD COLUMN queued_jobs INTEGER;

-- A group exists by having members.
CREATE TABLE memberships (
    member INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    group_name TEXT NOT NULL,
    PRIMARY KEY (member, group_name)
) STRICT, WITHOUT ROWID;

ALTER TABLE tokens ADD COLUMN id TEXT;
ALTER TABLE tokens ADD COLUMN expires_at TEXT;
UPDATE tokens SET id = lower(hex(randomblob(12)));
CREATE INDEX tokens_by_user ON tokens (user);

-- `shared_with` is a JSON list of groups, and `disk_bytes` counts against the owner's quota.
ALTER TABLE datasets ADD COLUMN sharing TEXT NOT NULL DEFAULT 'private'
    CHECK (sharing IN ('private', 'groups', 'everyone'));
ALTER TABLE datasets ADD COLUMN shared_with TEXT NOT NULL DEFAULT '[]';
ALTER TABLE datasets ADD COLUMN disk_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE datasets SET disk_bytes = (SELECT coalesce(sum(value ->> 'size'), 0) FROM json_each(files))
WHERE status != 'failed';
CREATE INDEX datasets_by_sharing ON datasets (sharing);

ALTER TABLE jobs ADD COLUMN sharing TEXT NOT NULL DEFAULT 'private'
    CHECK (sharing IN ('private', 'groups', 'everyone'));
ALTER TABLE jobs ADD COLUMN shared_with TEXT NOT NULL DEFAULT '[]';
ALTER TABLE jobs ADD COLUMN disk_bytes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX jobs_by_sharing ON jobs (sharing);
CREATE INDEX jobs_by_owner_and_status ON jobs (owner, status, serial, disk_bytes);

-- Whether the job reads genotypes or a sample table of someone else's.
ALTER TABLE jobs ADD COLUMN borrows_samples INTEGER NOT NULL DEFAULT 0;

ALTER TABLE jobs ADD COLUMN idempotency_key TEXT;
ALTER TABLE jobs ADD COLUMN request_sha256 TEXT;
CREATE UNIQUE INDEX jobs_by_idempotency_key ON jobs (owner, idempotency_key)
WHERE idempotency_key IS NOT NULL;

-- The audit log names users and objects by text, since it outlives them.
CREATE TABLE audit (
    serial INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('change', 'read', 'refusal')),
    time TEXT NOT NULL,
    user TEXT,
    token_id TEXT,
    address TEXT,
    forwarded_for TEXT,
    action TEXT NOT NULL,
    object TEXT,
    status INTEGER NOT NULL,
    detail TEXT -- JSON
) STRICT;

-- The crashes of the daemon that count against a job.
ALTER TABLE jobs ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX jobs_in_line ON jobs (owner) WHERE status = 'queued';
