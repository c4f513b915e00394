-- +goose Up

-- Times are microseconds since 1970 in UTC, and durations are microseconds.
-- A uid is the ID that users see; rows refer to each other by integer.

CREATE TABLE folder (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    settings    BLOB    NOT NULL DEFAULT (CAST('{}' AS BLOB)),
    sample      INTEGER NOT NULL DEFAULT 0,
    -- How far retention has come.
    cutoff      INTEGER,
    -- The last row of responses or payloads that is in the search index.
    indexed     INTEGER NOT NULL DEFAULT 0,
    -- Counts the writes that took text away, which outdate what the indexer has read.
    rewrites    INTEGER NOT NULL DEFAULT 0,
    -- Counts deletions whose text may still be in the index or the log.
    unscrubbed  INTEGER NOT NULL DEFAULT 0,
    -- Names the key that seals the secrets. Only a backup carries the key itself.
    key_id      TEXT    NOT NULL DEFAULT '',
    carried_key BLOB
) STRICT;
INSERT INTO folder (id) VALUES (1);

-- A removed form or endpoint stays, unseen, until all that hangs on it has
-- been deleted in batches.
CREATE TABLE forms (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    uid       TEXT    NOT NULL UNIQUE,
    name      TEXT    NOT NULL,
    responses INTEGER NOT NULL DEFAULT 0,
    held      INTEGER NOT NULL DEFAULT 0,
    removed   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A removed source stays, without secrets, to name where its responses came from.
CREATE TABLE sources (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uid        TEXT    NOT NULL UNIQUE,
    form_id    INTEGER NOT NULL,
    kind       TEXT    NOT NULL,
    path       TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    paused     INTEGER NOT NULL,
    settings   BLOB    NOT NULL,
    polling    BLOB    NOT NULL,
    secrets    BLOB,
    removed    INTEGER NOT NULL DEFAULT 0
) STRICT;

-- An import's responses are hidden until it is done. At most one is not.
CREATE TABLE imports (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    form_id   INTEGER NOT NULL,
    name      TEXT    NOT NULL,
    -- Its responses come after this row.
    after_row INTEGER NOT NULL,
    added     INTEGER NOT NULL DEFAULT 0,
    done      INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE endpoints (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    uid      TEXT    NOT NULL UNIQUE,
    form_id  INTEGER NOT NULL,
    paused   INTEGER NOT NULL,
    -- Goes up when the endpoint moves to another system, which has accepted nothing.
    receiver INTEGER NOT NULL,
    -- Part of sample data: nothing is ever sent to it.
    invented INTEGER NOT NULL,
    -- A watched system's own ID for it, or empty.
    remote   TEXT    NOT NULL,
    settings BLOB    NOT NULL,
    secrets  BLOB,
    removed  INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A deleted response stays as a bare uid under the negative of its form_id,
-- so that nothing brings it back.
CREATE TABLE responses (
    id           INTEGER PRIMARY KEY,
    uid          TEXT    NOT NULL UNIQUE,
    form_id      INTEGER NOT NULL,
    -- A source, or the negative of an import.
    source_id    INTEGER NOT NULL,
    submitted_at INTEGER NOT NULL,
    received_at  INTEGER NOT NULL,
    hold         TEXT    NOT NULL,
    -- 0 for history, which is stored but not sent.
    live         INTEGER NOT NULL,
    digest       BLOB,
    summary      TEXT    NOT NULL,
    -- The event, byte for byte as every attempt sends it. It comes last so
    -- that reading the other columns never follows an overflow page.
    body         BLOB    NOT NULL
) STRICT;
CREATE INDEX responses_by_time ON responses (form_id, submitted_at, id, hold, source_id);
CREATE INDEX responses_held ON responses (form_id, submitted_at) WHERE hold != '';

-- How to know a file's row again when it has no ID; see match.go.
CREATE TABLE marks (
    response_id INTEGER PRIMARY KEY,
    form_id     INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    hash        INTEGER NOT NULL,
    twin        INTEGER NOT NULL,
    sketch      BLOB    NOT NULL
) STRICT;
CREATE UNIQUE INDEX marks_by_content ON marks (form_id, at, hash, twin);

-- The states are listed in state.go.
CREATE TABLE deliveries (
    id          INTEGER PRIMARY KEY,
    endpoint_id INTEGER NOT NULL,
    -- A row of responses or of payloads.
    response_id INTEGER NOT NULL,
    state       INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    due_at      INTEGER,
    tries       INTEGER NOT NULL DEFAULT 0,
    attempts    INTEGER NOT NULL DEFAULT 0,
    -- The endpoint's receiver that accepted it, or 0.
    accepted_by INTEGER NOT NULL DEFAULT 0,
    -- The latest reply.
    code        INTEGER NOT NULL DEFAULT 0,
    failure     TEXT    NOT NULL DEFAULT '',
    duration    INTEGER NOT NULL DEFAULT 0
) STRICT;
-- Both the queue and, merged over endpoints and states, every list.
CREATE INDEX deliveries_by_state ON deliveries (endpoint_id, state, created_at);
CREATE INDEX deliveries_due ON deliveries (endpoint_id, due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX deliveries_by_response ON deliveries (response_id, endpoint_id);

-- What a test or a row of a watched log has in place of a response. Its id is
-- drawn from the same count.
CREATE TABLE payloads (
    id      INTEGER PRIMARY KEY,
    uid     TEXT    NOT NULL UNIQUE,
    test    INTEGER NOT NULL,
    remote  TEXT    NOT NULL,
    event   TEXT    NOT NULL,
    summary TEXT    NOT NULL,
    body    BLOB
) STRICT;

-- Terms come ready cut from package search, and tagged as volume.go says; rowid
-- is a response or a payload.
CREATE VIRTUAL TABLE search USING fts5 (
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '@.-_+'"
);
CREATE VIRTUAL TABLE search_terms USING fts5vocab (search, instance);

-- A delivery's latest attempt may have no row here; see attempts.go.
CREATE TABLE attempts (
    delivery_id INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    manual      INTEGER NOT NULL,
    code        INTEGER NOT NULL,
    failure     TEXT    NOT NULL,
    duration    INTEGER NOT NULL,
    lookup      INTEGER NOT NULL,
    connect     INTEGER NOT NULL,
    tls         INTEGER NOT NULL,
    first_byte  INTEGER NOT NULL,
    retry_after INTEGER NOT NULL,
    -- A watched system's own ID for it, or empty.
    remote      TEXT    NOT NULL,
    PRIMARY KEY (delivery_id, number)
) STRICT, WITHOUT ROWID;

-- Takes over from deliveries.accepted_by when a delivery expires.
CREATE TABLE accepted (
    response_id INTEGER NOT NULL,
    endpoint_id INTEGER NOT NULL,
    accepted_by INTEGER NOT NULL,
    PRIMARY KEY (response_id, endpoint_id)
) STRICT, WITHOUT ROWID;

-- Deliveries counted by the quarter hour of their creation, since every time
-- zone's midnight falls on one. Quarter -1 holds the totals.
CREATE TABLE tallies (
    endpoint_id INTEGER NOT NULL,
    state       INTEGER NOT NULL,
    quarter     INTEGER NOT NULL,
    deliveries  INTEGER NOT NULL,
    -- The sum of the logarithms of their latest durations; see tally.go.
    pace        INTEGER NOT NULL,
    -- No response_id of theirs lies outside these, which bounds a search.
    lowest      INTEGER NOT NULL,
    highest     INTEGER NOT NULL,
    PRIMARY KEY (endpoint_id, state, quarter)
) STRICT, WITHOUT ROWID;

-- One row counts a run of like requests or polls, from first_at to at. Accepted
-- ones are each shown apart, with ids and response_ids that count up from these.
CREATE TABLE receipts (
    form_id     INTEGER NOT NULL,
    outcome     TEXT    NOT NULL,
    at          INTEGER NOT NULL,
    id          INTEGER NOT NULL,
    first_at    INTEGER NOT NULL,
    count       INTEGER NOT NULL,
    source_id   INTEGER NOT NULL,
    poll        INTEGER NOT NULL,
    response_id INTEGER NOT NULL,
    reason      TEXT    NOT NULL,
    amount      INTEGER NOT NULL,
    code        INTEGER NOT NULL,
    failure     TEXT    NOT NULL,
    PRIMARY KEY (form_id, outcome, at, id)
) STRICT, WITHOUT ROWID;

-- An endpoint's run of failures and its latest incident; see incident.go.
CREATE TABLE health (
    endpoint_id INTEGER PRIMARY KEY,
    health      BLOB    NOT NULL
) STRICT;

-- The latest incident that the user dismissed, for each source and endpoint.
CREATE TABLE dismissed (
    subject  TEXT PRIMARY KEY,
    incident TEXT NOT NULL
) STRICT, WITHOUT ROWID;
