-- What an administrator has published. `description` is JSON, and names each input's dataset.
CREATE TABLE published_references (
    name TEXT PRIMARY KEY,
    description TEXT NOT NULL
) STRICT;

-- JSON: the reference that filled some of the job's inputs, as it was then.
ALTER TABLE jobs ADD COLUMN reference TEXT;
