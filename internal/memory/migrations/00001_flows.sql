-- +goose Up
CREATE TABLE flows (
    name     TEXT PRIMARY KEY,
    origin   TEXT NOT NULL,
    goal     TEXT NOT NULL,
    -- One word of the goal, by which the flow is found: the one that the fewest other flows had taken.
    anchor   TEXT NOT NULL,
    inputs   TEXT NOT NULL,
    version  INTEGER NOT NULL,
    done     INTEGER NOT NULL DEFAULT 0,
    diverged INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX flows_by_origin ON flows (origin, name);
CREATE INDEX flows_by_anchor ON flows (anchor);

CREATE TABLE flow_versions (
    name       TEXT NOT NULL REFERENCES flows ON DELETE CASCADE,
    version    INTEGER NOT NULL,
    note       TEXT NOT NULL,
    saved_ms   INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (name, version)
) STRICT;

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    flow        TEXT NOT NULL,
    -- The bytes of all runs ever stored, up to and with this one.
    total_bytes INTEGER NOT NULL,
    summary     TEXT NOT NULL,
    transitions TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_flow ON runs (flow, id);
CREATE INDEX runs_by_total_bytes ON runs (total_bytes);
