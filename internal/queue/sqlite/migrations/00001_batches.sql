-- +goose Up
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    -- Set when this is only a further name of another batch.
    same_as INTEGER REFERENCES batches ON DELETE CASCADE,
    -- A hash of all the rows, in order.
    digest TEXT NOT NULL DEFAULT '',
    -- A Plan, as JSON.
    plan TEXT NOT NULL DEFAULT '{}',
    -- Why no further row starts, or empty.
    paused TEXT NOT NULL DEFAULT ''
);
CREATE INDEX batches_by_digest ON batches (digest);

CREATE TABLE batch_rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    -- A hash of the row's inputs, and of how many equal rows come before it.
    key TEXT NOT NULL,
    -- Counts from 1. It is 0 for a row that has left the file, which is kept so that it is known if it comes back.
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    input TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    -- The latest attempt: its token, its worker, and when it must have ended, in Unix milliseconds.
    claim TEXT NOT NULL DEFAULT '',
    holder TEXT NOT NULL DEFAULT '',
    expires INTEGER NOT NULL DEFAULT 0,
    -- The first step that may have written, or 0.
    intent INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    deaths INTEGER NOT NULL DEFAULT 0,
    -- Whether an earlier run of the batch had the row stop.
    repeated BOOLEAN NOT NULL DEFAULT FALSE,
    -- The step at which it stopped, 0 for a stop outside the steps, or -1.
    stop INTEGER NOT NULL DEFAULT -1,
    reason TEXT NOT NULL DEFAULT '',
    data TEXT NOT NULL DEFAULT 'null',
    UNIQUE (batch, key)
);
CREATE INDEX batch_rows_in_order ON batch_rows (batch, position);
CREATE INDEX batch_rows_by_status ON batch_rows (batch, status) WHERE position > 0;

-- When the next row may start on a host, in Unix milliseconds.
CREATE TABLE host_turns (host TEXT PRIMARY KEY, next INTEGER NOT NULL);
