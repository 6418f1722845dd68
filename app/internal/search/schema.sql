-- Raise format in index.go with any change here, or in what package words makes of a text.

CREATE TABLE stores (
    number INTEGER PRIMARY KEY,
    agent  TEXT NOT NULL,
    env    TEXT NOT NULL, -- JSON
    UNIQUE (agent, env)
);

CREATE TABLE conversations (
    number      INTEGER PRIMARY KEY,
    agent       TEXT    NOT NULL,
    id          TEXT    NOT NULL,
    store       INTEGER NOT NULL,
    path        TEXT    NOT NULL,
    stamp       INTEGER NOT NULL, -- a hash of the transcript's name, size and time; 0 while it is half read
    size        INTEGER NOT NULL,
    next        INTEGER NOT NULL, -- the offset to go on from
    fingerprint INTEGER NOT NULL, -- of the bytes before that
    aside       INTEGER NOT NULL,
    prompted    INTEGER NOT NULL,
    title       TEXT    NOT NULL,
    dir         TEXT    NOT NULL,
    branch      TEXT    NOT NULL,
    active      INTEGER NOT NULL,
    UNIQUE (agent, id)
);
CREATE INDEX conversations_by_stamp ON conversations (stamp);
CREATE INDEX conversations_by_age ON conversations (active) WHERE prompted AND NOT aside;

-- A passage is a few messages in a row, or a conversation's heading. Higher numbers are newer.
-- The texts lie apart, so that going through a common word's passages reads few pages, and only ever
-- get higher numbers, so that their pages fill up.
CREATE TABLE passages (
    number       INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL,
    heading      INTEGER NOT NULL,
    text         INTEGER NOT NULL
);
CREATE INDEX passages_by_conversation ON passages (conversation, heading);
CREATE TABLE texts (number INTEGER PRIMARY KEY, zlib BLOB NOT NULL);

-- It has no positions, which would double it: a phrase is found by its pairs of words, and confirmed in the text.
CREATE VIRTUAL TABLE tokens USING fts5(
    list, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
);

CREATE TRIGGER drop_passage AFTER DELETE ON passages BEGIN
    DELETE FROM texts WHERE number = old.text;
    DELETE FROM tokens WHERE rowid = old.number;
END;

CREATE TABLE state (
    began    INTEGER NOT NULL, -- when the last update listed the stores
    finished INTEGER NOT NULL, -- the same, of the last that got to its end
    done     INTEGER NOT NULL, -- bytes of its backlog
    total    INTEGER NOT NULL,
    problems TEXT    NOT NULL, -- what it could not read, a line each
    remnants INTEGER NOT NULL, -- tokens has words of conversations that were dropped
    tidied   INTEGER NOT NULL, -- how many passages there were at the last tidying
    common   TEXT    NOT NULL, -- the tokens and starts of words that many of them had, with spaces between
    stamps   TEXT              -- those of all conversations, likewise; null from any change to the end of the next update
);
INSERT INTO state VALUES (0, 0, 0, 0, '', 0, 0, '', NULL);

CREATE TRIGGER add_stamp AFTER INSERT ON conversations BEGIN UPDATE state SET stamps = NULL WHERE stamps NOT NULL; END;
CREATE TRIGGER change_stamp AFTER UPDATE ON conversations BEGIN UPDATE state SET stamps = NULL WHERE stamps NOT NULL; END;
CREATE TRIGGER drop_stamp AFTER DELETE ON conversations BEGIN UPDATE state SET stamps = NULL WHERE stamps NOT NULL; END;
