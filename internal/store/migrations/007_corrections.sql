-- The version of the readers that a log was read with. A log of another version is read again from its start.
ALTER TABLE logs ADD COLUMN readers INTEGER NOT NULL DEFAULT 1;

-- The input of a response's last pass, where the counts are the sum of several. Otherwise 0.
ALTER TABLE responses ADD COLUMN context INTEGER NOT NULL DEFAULT 0;

-- The cost that the agent logged, in billionths of a dollar. Rows that have one have the flag 8.
ALTER TABLE responses ADD COLUMN logged_cost INTEGER NOT NULL DEFAULT 0;
ALTER TABLE totals ADD COLUMN logged_cost INTEGER NOT NULL DEFAULT 0;

-- The cost that an agent logged for all of a session's use of one model.
CREATE TABLE session_costs (
    session INTEGER NOT NULL,
    model   INTEGER NOT NULL,
    tokens  INTEGER NOT NULL,
    usd     REAL NOT NULL,
    PRIMARY KEY (session, model)
) STRICT, WITHOUT ROWID;

-- Responses stored under a former id, for which the logs account only in part. The rest stays in responses.
CREATE TABLE superseded (
    key    INTEGER PRIMARY KEY,
    stored TEXT NOT NULL, -- JSON: the counts that were stored
    found  TEXT NOT NULL  -- JSON: the largest counts found in the logs since
) STRICT;

-- One row.
CREATE TABLE usage_state (
    former_until INTEGER NOT NULL, -- no response after this time can be stored under a former id
    revision     INTEGER NOT NULL  -- rises when usage changes otherwise than by growing
) STRICT;

INSERT INTO usage_state VALUES (
    max(coalesce((SELECT max(modified_ns) / 1000000000 FROM logs), 0), coalesce((SELECT max(quarter) + 900 FROM totals), 0)),
    0
);

-- A quota belongs to an account and to the limit that the provider names.
ALTER TABLE quotas RENAME TO old_quotas;

CREATE TABLE quotas (
    program      TEXT NOT NULL,
    account      TEXT NOT NULL, -- empty for the program's usual folder
    limit_id     TEXT NOT NULL, -- empty for the general limit
    limit_name   TEXT NOT NULL,
    period       INTEGER NOT NULL, -- seconds, or 0 if unknown
    used_percent REAL NOT NULL,
    resets       INTEGER NOT NULL, -- 0 if unknown
    time         INTEGER NOT NULL,
    PRIMARY KEY (program, account, limit_id, period)
) STRICT, WITHOUT ROWID;

INSERT INTO quotas SELECT program, '', '', '', period, used_percent, resets, time FROM old_quotas;
DROP TABLE old_quotas;
