-- One row. Every write raises generation, so the write-ahead log always holds a
-- copy of this row, and a log that belongs to another file can be told apart.
CREATE TABLE store (
    identity     TEXT    NOT NULL,
    generation   INTEGER NOT NULL DEFAULT 0,
    highest_pane INTEGER NOT NULL DEFAULT 0,
    notice       TEXT    NOT NULL DEFAULT ''
);
INSERT INTO store (identity) VALUES (hex(randomblob(16)));

CREATE TABLE events (
    seq  INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);

-- The fold of every event so far, which is what lets old events go.
CREATE TABLE sessions (
    agent       TEXT    NOT NULL,
    id          TEXT    NOT NULL,
    open        INTEGER NOT NULL,
    last_active INTEGER NOT NULL,
    team        TEXT    NOT NULL,
    label       TEXT    NOT NULL,
    body        TEXT    NOT NULL,
    PRIMARY KEY (agent, id)
);
CREATE INDEX sessions_by_age ON sessions (open, last_active);
CREATE INDEX sessions_by_name ON sessions (label, team) WHERE label <> '';
CREATE INDEX sessions_captured ON sessions (agent) WHERE body ->> 'pane' GLOB 'tmux:*';

CREATE TABLE closed_panes (
    seq  INTEGER PRIMARY KEY,
    pane TEXT NOT NULL
);

CREATE TABLE runs (
    seq        INTEGER PRIMARY KEY,
    started    INTEGER NOT NULL,
    last_alive INTEGER NOT NULL,
    ending     TEXT    NOT NULL
);

CREATE TABLE flags (
    name TEXT PRIMARY KEY
) WITHOUT ROWID;

CREATE TABLE current_snapshot (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    saved          INTEGER NOT NULL,
    next_pane      INTEGER NOT NULL,
    next_workspace INTEGER NOT NULL,
    body           TEXT    NOT NULL
);

-- turn orders the entries, because clocks tie and go backwards. body comes last
-- so that a listing never reads it.
CREATE TABLE snapshots (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    turn       INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    created    INTEGER NOT NULL,
    panes      INTEGER NOT NULL,
    workspaces INTEGER NOT NULL,
    agents     INTEGER NOT NULL,
    digest     BLOB    NOT NULL,
    body       TEXT    NOT NULL
);
