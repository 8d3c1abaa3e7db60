-- Times are Unix milliseconds. After this script, upgradeRuns gives stored runs their problems.

-- The last seq given to a run or a checkpoint. None is given twice, so a reader's cursor stays good.
CREATE TABLE clock (seq INTEGER NOT NULL) STRICT;
INSERT INTO clock SELECT coalesce(max(seq), 0) FROM runs;

-- The verdict of the report that superseded an id.
ALTER TABLE runs ADD COLUMN verdict TEXT;
CREATE INDEX runs_by_arrival ON runs (tenant) WHERE successor IS NULL;
CREATE INDEX runs_by_any_case ON runs (tenant, id COLLATE NOCASE);

-- Reports that no longer hold, under the seq that they had, for readers of the changes.
CREATE TABLE replaced (
    seq       INTEGER PRIMARY KEY,
    tenant    TEXT NOT NULL,
    id        TEXT NOT NULL,
    stored_at INTEGER NOT NULL,
    report    BLOB NOT NULL
) STRICT;
CREATE INDEX replaced_by_arrival ON replaced (tenant);
CREATE INDEX replaced_by_id ON replaced (tenant, id);
CREATE INDEX replaced_by_age ON replaced (stored_at);

-- Series gain three labels, and the scope 'problem', in which "tool" is a problem's id.
DROP TRIGGER member_removed;
ALTER TABLE series RENAME TO earlier_series;
CREATE TABLE series (
    id      INTEGER PRIMARY KEY,
    tenant  TEXT NOT NULL,
    scope   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    verdict TEXT NOT NULL,
    reason  TEXT NOT NULL,
    service TEXT NOT NULL,
    agent   TEXT NOT NULL,
    version TEXT NOT NULL,
    reply   TEXT NOT NULL,
    silent  INTEGER NOT NULL,
    UNIQUE (tenant, scope, tool, verdict, reason, service, agent, version, reply, silent)
) STRICT;
INSERT INTO series SELECT *, '', '', false FROM earlier_series;
DROP TABLE earlier_series;

CREATE TRIGGER member_removed AFTER DELETE ON members BEGIN
    INSERT INTO counts SELECT grain, old.series, old.at - old.at % grain, 0 FROM grains WHERE true
        ON CONFLICT DO UPDATE SET runs = runs - 1;
    DELETE FROM series WHERE id = old.series AND NOT EXISTS (SELECT 1 FROM members WHERE series = old.series);
END;

-- The runs that have each of the user's attributes. "pair" is a hash of tenant, key and value.
CREATE TABLE attributes (
    pair BLOB NOT NULL,
    at   INTEGER NOT NULL,
    run  INTEGER NOT NULL,
    PRIMARY KEY (pair, at, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX attributes_by_run ON attributes (run);

-- The traces of a run besides runs.trace_id.
CREATE TABLE traces (
    tenant   TEXT NOT NULL,
    trace_id BLOB NOT NULL,
    run      INTEGER NOT NULL,
    PRIMARY KEY (tenant, trace_id, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX traces_by_run ON traces (run);

DROP TRIGGER run_removed;
CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
    DELETE FROM members WHERE run = old.seq;
    DELETE FROM attributes WHERE run = old.seq;
    DELETE FROM traces WHERE run = old.seq;
END;

CREATE TABLE problems (
    tenant        TEXT NOT NULL,
    id            TEXT NOT NULL,
    service       TEXT NOT NULL,
    state         TEXT NOT NULL,
    state_at      INTEGER NOT NULL,
    muted_until   INTEGER,
    first_seen    INTEGER NOT NULL,
    last_seen     INTEGER NOT NULL,
    stored_at     INTEGER NOT NULL, -- of its latest run
    first_version TEXT NOT NULL,
    description   BLOB NOT NULL, -- JSON
    UNIQUE (tenant, id)
) STRICT;
CREATE INDEX problems_by_service ON problems (tenant, service);

-- What is still to be announced. The event 'more' has no problem, and stands for "count" others.
CREATE TABLE notices (
    seq      INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant   TEXT NOT NULL,
    problem  TEXT NOT NULL,
    event    TEXT NOT NULL,
    count    INTEGER NOT NULL DEFAULT 1,
    attempts INTEGER NOT NULL DEFAULT 0,
    UNIQUE (tenant, problem, event)
) STRICT;

CREATE TRIGGER problem_removed AFTER DELETE ON problems BEGIN
    DELETE FROM notices WHERE tenant = old.tenant AND problem = old.id;
END;

CREATE TABLE checkpoints (
    number    INTEGER PRIMARY KEY,
    seq       INTEGER NOT NULL UNIQUE,
    tenant    TEXT NOT NULL,
    id        TEXT NOT NULL,
    run       TEXT NOT NULL,
    stored_at INTEGER NOT NULL,
    answer    BLOB NOT NULL, -- JSON
    UNIQUE (tenant, id)
) STRICT;
CREATE INDEX checkpoints_by_run ON checkpoints (tenant, run);
CREATE INDEX checkpoints_by_age ON checkpoints (stored_at);
