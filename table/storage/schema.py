"""The journal's format. Its version is the number of migrations that have run.

A released migration is never edited. To change the format, append one and add a sample to fixtures/formats.
A migration runs at start-up, so it may add tables and columns, but never read or write every step or roll.
"""

import sqlite3
from collections.abc import Sequence

APPLICATION_ID = 0x44494345  # "DICE"

VERSION_1 = f"""
PRAGMA application_id = {APPLICATION_ID};

CREATE TABLE tray (
    campaign INTEGER NOT NULL,      -- the one being played
    next_roll INTEGER NOT NULL      -- only ever rises, so that no id is used twice
);

INSERT INTO tray VALUES (0, 1);

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    head INTEGER NOT NULL           -- the step whose state is the campaign's now
);

CREATE TABLE evenings (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL,
    date TEXT,                      -- by the GM's tablet; null until one has told the time
    last_played TEXT,
    rolls INTEGER NOT NULL DEFAULT 0,
    secret_rolls INTEGER NOT NULL DEFAULT 0
);

CREATE INDEX evenings_by_campaign ON evenings (campaign, id);

-- No step is ever removed. Those that change the game form a chain through `parent`.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL,
    evening INTEGER NOT NULL,
    source TEXT NOT NULL,           -- camera, gm, button or tray
    at TEXT,
    kind TEXT NOT NULL,             -- play, undo, redo, evening, campaign or import
    input TEXT NOT NULL,            -- JSON, with any dice that the tray rolled itself
    name TEXT,
    parent INTEGER,
    state BLOB                      -- the campaign after this step: JSON, zlib-compressed
);

-- Steps that were undone and can be redone; the lowest is next.
CREATE TABLE undone (campaign INTEGER, step INTEGER, PRIMARY KEY (campaign, step)) WITHOUT ROWID;

-- What each step made of each roll that it touched.
CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL,
    roll INTEGER NOT NULL,
    replaces INTEGER,               -- the roll's outcome until then
    secret INTEGER NOT NULL,
    packed BLOB NOT NULL            -- the roll: JSON, zlib-compressed
);

CREATE INDEX outcomes_by_step ON outcomes (step);

-- Each roll's present outcome. One that has been undone keeps its row, and has none.
CREATE TABLE rolls (
    campaign INTEGER NOT NULL,
    id INTEGER NOT NULL,
    evening INTEGER NOT NULL,
    first_step INTEGER NOT NULL,
    at TEXT,
    outcome INTEGER,
    PRIMARY KEY (campaign, id)
) WITHOUT ROWID;

CREATE INDEX rolls_by_evening ON rolls (evening, id);

-- Counted as they come, so that listing the evenings never has to read their rolls.
CREATE TRIGGER roll_added AFTER INSERT ON rolls BEGIN
    UPDATE evenings SET rolls = rolls + 1, secret_rolls = secret_rolls + secret FROM outcomes
    WHERE evenings.id = new.evening AND outcomes.id = new.outcome;
END;

CREATE TRIGGER roll_changed AFTER UPDATE ON rolls BEGIN
    UPDATE evenings SET rolls = rolls - 1, secret_rolls = secret_rolls - secret FROM outcomes
    WHERE evenings.id = old.evening AND outcomes.id = old.outcome;
    UPDATE evenings SET rolls = rolls + 1, secret_rolls = secret_rolls + secret FROM outcomes
    WHERE evenings.id = new.evening AND outcomes.id = new.outcome;
END;

-- What the camera read in each throw's photo, as JSON. It outlives the photo.
CREATE TABLE readings (
    photo TEXT PRIMARY KEY,
    step INTEGER NOT NULL,
    secret INTEGER NOT NULL,        -- whether any die in it was thrown for a secret roll
    json TEXT NOT NULL,
    roll INTEGER                    -- the last roll to have used its dice
);

-- The reply to each request that carried an id: JSON, zlib-compressed.
CREATE TABLE replies (request TEXT PRIMARY KEY, packed BLOB NOT NULL);
"""

VERSION_2 = """
-- The version of the shapes in each row, by which formats.py reads them.
ALTER TABLE steps ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE outcomes ADD COLUMN format INTEGER NOT NULL DEFAULT 1;

-- After the journal has lost its end: the highest ids given out by then, and the step that notes the loss.
ALTER TABLE tray ADD COLUMN lost_evening INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tray ADD COLUMN lost_campaign INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tray ADD COLUMN loss INTEGER;

ALTER TABLE campaigns ADD COLUMN put_away INTEGER NOT NULL DEFAULT FALSE;

-- For an evening that the idle hours began: when, and from which step.
ALTER TABLE evenings ADD COLUMN began TEXT;
ALTER TABLE evenings ADD COLUMN first_step INTEGER;

-- The dice that the camera saw in each outcome. Those of format 1 are filled in later.
CREATE TABLE tallies (outcome INTEGER PRIMARY KEY, dice BLOB NOT NULL);

-- Every roll that has used a photo's dice. `readings.roll` is no longer written, nor `readings.secret` read.
CREATE TABLE photo_rolls (photo TEXT, roll INTEGER, PRIMARY KEY (photo, roll)) WITHOUT ROWID;

-- A roll's verdict, revision or withdrawal, as the GM is told it and, unless it is secret, as players are.
CREATE TABLE feed (
    id INTEGER PRIMARY KEY,
    told INTEGER NOT NULL,          -- the number of the players' latest event
    campaign INTEGER NOT NULL,
    roll INTEGER NOT NULL,
    evening INTEGER NOT NULL,
    at TEXT,
    gm_type TEXT NOT NULL,
    gm_outcome INTEGER NOT NULL,
    players_type TEXT,
    players_outcome INTEGER
);

CREATE INDEX feed_by_roll ON feed (campaign, roll);
CREATE INDEX feed_for_players ON feed (told) WHERE players_type NOT NULL;

-- After a loss, events are numbered from here, beyond any cursor that a reader may hold.
ALTER TABLE tray ADD COLUMN feed_floor INTEGER NOT NULL DEFAULT 0;

CREATE TABLE seats (
    id INTEGER PRIMARY KEY,
    token TEXT,                     -- null once it is revoked
    campaign INTEGER NOT NULL,
    system TEXT NOT NULL,
    character TEXT NOT NULL,
    may_type INTEGER NOT NULL DEFAULT FALSE,
    may_roll INTEGER NOT NULL DEFAULT FALSE,
    may_pass INTEGER NOT NULL DEFAULT FALSE
);

-- What was said of a die that was doubted or misread. Sides are a number, or "F".
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY,
    step INTEGER,                   -- null for one from a labelled picture
    undone INTEGER NOT NULL DEFAULT FALSE,
    photo TEXT NOT NULL,
    spot INTEGER NOT NULL,
    png BLOB,                       -- its top face; null once it is forgotten
    read_sides INTEGER,
    read_face INTEGER,
    confidence REAL,
    passed INTEGER,                 -- whether the reader took it for an ordinary face
    sides INTEGER,
    face INTEGER                    -- null if it turned out not to count
);

ALTER TABLE steps ADD COLUMN seat INTEGER;      -- who took it, if its source is "seat"
ALTER TABLE tray ADD COLUMN seats_step INTEGER NOT NULL DEFAULT 0;

-- Steps gain the kinds "game", "loss" and "seat". One in the chain with no name is no step to undo.
-- An imported roll's `step` and `first_step` are its campaign's id, negated.
"""

MIGRATIONS = (VERSION_1, VERSION_2)


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Bring the format up to date, in one transaction."""
    due = "".join(migrations[version(db) :])
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {due} PRAGMA user_version = {len(migrations)};")
