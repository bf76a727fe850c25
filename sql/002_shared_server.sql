-- The setting retention_days, and since when it has had this value. No row while it is 0.
CREATE TABLE retention (
    days INTEGER NOT NULL,
    since TEXT NOT NULL
) STRICT;
