-- +goose Up
CREATE TABLE feedback_sessions (
  id         TEXT PRIMARY KEY,
  origin     TEXT NOT NULL UNIQUE,
  packet     TEXT NOT NULL,
  revision   INTEGER NOT NULL DEFAULT 0,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE feedback_items (
  id         TEXT PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES feedback_sessions ON DELETE CASCADE,
  revision   INTEGER NOT NULL,
  status     TEXT NOT NULL,
  raised_at  INTEGER NOT NULL,
  body       TEXT NOT NULL
) STRICT;
CREATE INDEX feedback_items_by_revision ON feedback_items (session_id, revision);
CREATE INDEX feedback_items_by_raised ON feedback_items (raised_at);

CREATE TABLE feedback_checks (
  item_id TEXT PRIMARY KEY REFERENCES feedback_items ON DELETE CASCADE,
  faults  TEXT NOT NULL,
  steps   INTEGER NOT NULL,
  picture BLOB
) STRICT;

CREATE TABLE feedback_workspaces (
  root TEXT PRIMARY KEY,
  name TEXT NOT NULL
) STRICT;

CREATE TABLE feedback_leases (
  holder     TEXT PRIMARY KEY,
  origin     TEXT NOT NULL,
  expires_at INTEGER NOT NULL
) STRICT;
