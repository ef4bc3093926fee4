-- Version 1. A day is its date in Japan, as YYYYMMDD.

CREATE TABLE days (
    day INTEGER PRIMARY KEY,
    players INTEGER NOT NULL,
    reached_2048 INTEGER NOT NULL,
    seconds INTEGER NOT NULL
) STRICT;

-- Players by score, at several levels of detail. Level 0 has each score, divided by 4.
CREATE TABLE scores (
    day INTEGER,
    level INTEGER,
    bucket INTEGER,
    players INTEGER NOT NULL,
    PRIMARY KEY (day, level, bucket)
) STRICT, WITHOUT ROWID;

-- What a result that comes again is answered with, while its day is open.
CREATE TABLE receipts (
    day INTEGER,
    receipt BLOB,
    score INTEGER NOT NULL,
    max_tile INTEGER NOT NULL,
    PRIMARY KEY (day, receipt)
) STRICT, WITHOUT ROWID;

-- How often each event, which is JSON, was reported.
CREATE TABLE events (
    day INTEGER,
    event TEXT,
    count INTEGER NOT NULL,
    PRIMARY KEY (day, event)
) STRICT, WITHOUT ROWID;
