-- A released migration never changes: add the next file instead.
-- Times are Unix milliseconds, except started and ended, which are nanoseconds.

-- One row an id: its latest report, or the id that superseded it.
CREATE TABLE runs (
    seq          INTEGER PRIMARY KEY,
    tenant       TEXT NOT NULL,
    id           TEXT NOT NULL,
    revision     INTEGER NOT NULL,
    started      INTEGER NOT NULL,
    ended        INTEGER NOT NULL,
    stored_at    INTEGER NOT NULL,
    successor    TEXT,
    trace_id     BLOB,
    conversation TEXT,
    report       BLOB, -- JSON, without the trajectory, which lists do not read
    trajectory   BLOB, -- JSON
    UNIQUE (tenant, id),
    CHECK ((successor IS NULL) != (report IS NULL))
) STRICT;
CREATE INDEX runs_by_age ON runs (stored_at);
CREATE INDEX runs_by_successor ON runs (tenant, successor) WHERE successor IS NOT NULL;
CREATE INDEX runs_by_trace ON runs (tenant, trace_id) WHERE trace_id IS NOT NULL;
CREATE INDEX runs_by_conversation ON runs (tenant, conversation) WHERE conversation IS NOT NULL;

-- Each combination of filter values that some run has. A filter selects series,
-- which are few, and so never has to scan the runs. A run is in one series of
-- scope 'run', and in one of scope 'failed' or 'unresolved' for each tool that failed.
CREATE TABLE series (
    id      INTEGER PRIMARY KEY,
    tenant  TEXT NOT NULL,
    scope   TEXT NOT NULL,
    tool    TEXT NOT NULL,
    verdict TEXT NOT NULL,
    reason  TEXT NOT NULL,
    service TEXT NOT NULL,
    agent   TEXT NOT NULL,
    UNIQUE (tenant, scope, tool, verdict, reason, service, agent)
) STRICT;

-- The runs of each series, in order of time.
CREATE TABLE members (
    series INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    run    INTEGER NOT NULL,
    PRIMARY KEY (series, at, run)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_run ON members (run);

-- How many members a series has in the bucket of width grain that starts at "at".
CREATE TABLE counts (
    grain  INTEGER NOT NULL,
    series INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    runs   INTEGER NOT NULL,
    PRIMARY KEY (grain, series, at)
) STRICT, WITHOUT ROWID;

CREATE TABLE grains (grain INTEGER PRIMARY KEY) STRICT;
INSERT INTO grains VALUES (300000), (3600000), (21600000);

CREATE TRIGGER member_added AFTER INSERT ON members BEGIN
    INSERT INTO counts SELECT grain, new.series, new.at - new.at % grain, 1 FROM grains WHERE true
        ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

CREATE TRIGGER member_removed AFTER DELETE ON members BEGIN
    INSERT INTO counts SELECT grain, old.series, old.at - old.at % grain, 0 FROM grains WHERE true
        ON CONFLICT DO UPDATE SET runs = runs - 1;
    DELETE FROM series WHERE id = old.series AND NOT EXISTS (SELECT 1 FROM members WHERE series = old.series);
END;

CREATE TRIGGER bucket_emptied AFTER UPDATE ON counts WHEN new.runs = 0 BEGIN
    DELETE FROM counts WHERE grain = new.grain AND series = new.series AND at = new.at;
END;

CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
    DELETE FROM members WHERE run = old.seq;
END;
