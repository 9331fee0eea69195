-- +goose Up
-- The same tables as on SQLite, whose migration explains the columns.
CREATE TABLE batches (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    same_as BIGINT REFERENCES batches ON DELETE CASCADE,
    digest TEXT NOT NULL DEFAULT '',
    plan TEXT NOT NULL DEFAULT '{}',
    paused TEXT NOT NULL DEFAULT ''
);
CREATE INDEX batches_by_digest ON batches (digest);

CREATE TABLE batch_rows (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    batch BIGINT NOT NULL REFERENCES batches ON DELETE CASCADE,
    key TEXT NOT NULL,
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    input TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    claim TEXT NOT NULL DEFAULT '',
    holder TEXT NOT NULL DEFAULT '',
    expires BIGINT NOT NULL DEFAULT 0,
    intent INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    deaths INTEGER NOT NULL DEFAULT 0,
    repeated BOOLEAN NOT NULL DEFAULT FALSE,
    stop INTEGER NOT NULL DEFAULT -1,
    reason TEXT NOT NULL DEFAULT '',
    data TEXT NOT NULL DEFAULT 'null',
    UNIQUE (batch, key)
);
CREATE INDEX batch_rows_in_order ON batch_rows (batch, position);
CREATE INDEX batch_rows_by_status ON batch_rows (batch, status) WHERE position > 0;

CREATE TABLE host_turns (host TEXT PRIMARY KEY, next BIGINT NOT NULL);
