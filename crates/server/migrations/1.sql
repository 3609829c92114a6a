-- Times are microseconds since 1970. A released migration is never changed: add the next one.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;

INSERT INTO settings VALUES ('revision', 0), ('turn', 0);

CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    login TEXT NOT NULL,
    -- The login in lower case.
    login_key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    -- JSON: what the roster calls them, such as a student number and an address.
    lasting_ids TEXT NOT NULL,
    password_hash TEXT,
    is_disabled INTEGER NOT NULL DEFAULT 0,
    -- Grows with each change to their submissions.
    activity INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Sessions, API tokens and one-time links.
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    -- Null for the link that makes the first teacher.
    user INTEGER REFERENCES users,
    expires_at INTEGER
) STRICT, WITHOUT ROWID;

CREATE INDEX tokens_by_user ON tokens (user, kind);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users,
    -- Null in a course without assignments, and for a trial.
    assignment TEXT,
    problem TEXT NOT NULL,
    kind TEXT NOT NULL,
    submitted_at INTEGER NOT NULL,
    -- The hash of its idempotency key.
    request_key TEXT,
    status TEXT NOT NULL,
    -- The result that stands. The other columns repeat parts of it, for lists.
    result INTEGER,
    problem_version TEXT,
    verdict TEXT,
    score REAL,
    max_score REAL,
    samples_verdict TEXT,
    samples_passed REAL,
    sample_count REAL
) STRICT;

CREATE INDEX submissions_by_user ON submissions (user, kind, id);
CREATE INDEX submissions_by_user_and_problem ON submissions (user, problem, kind, id);
CREATE INDEX submissions_by_user_and_time ON submissions (user, submitted_at);
CREATE INDEX submissions_by_problem ON submissions (problem, kind, id);
CREATE INDEX submissions_by_version ON submissions (kind, problem, problem_version);
CREATE INDEX submissions_ungraded ON submissions (id) WHERE status = 'ungraded';
CREATE UNIQUE INDEX submissions_by_request ON submissions (request_key) WHERE request_key IS NOT NULL;

-- All three are JSON, and name files by hash.
CREATE TABLE uploads (
    submission INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    sent_files TEXT NOT NULL,
    unpacked TEXT NOT NULL,
    own_input TEXT
) STRICT;

CREATE TABLE contents (
    hash TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE content_uses (
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    hash TEXT NOT NULL REFERENCES contents,
    PRIMARY KEY (submission, hash)
) STRICT, WITHOUT ROWID;

CREATE INDEX content_uses_by_hash ON content_uses (hash);

CREATE TRIGGER content_unused AFTER DELETE ON content_uses BEGIN
    DELETE FROM contents WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM content_uses WHERE hash = old.hash);
END;

CREATE TABLE rejudges (
    id INTEGER PRIMARY KEY,
    problem TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    submission_count INTEGER NOT NULL
) STRICT;

-- The judgings that have no result yet. A row moves to `results`, under the same id, in one transaction.
CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    user INTEGER NOT NULL,
    rejudge INTEGER REFERENCES rejudges,
    queued_at INTEGER NOT NULL,
    -- The lowest of each goes first. `depth` is how many of the user's own were waiting before it.
    priority INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    claims INTEGER NOT NULL DEFAULT 0,
    faults INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    claimed_until INTEGER,
    -- What a worker must have for it. It is known once the judging has had to wait for such a worker.
    needs TEXT
) STRICT;

CREATE INDEX queue_in_order ON queue (priority, turn, depth, id) WHERE claimed_until IS NULL;
CREATE INDEX queue_claimed ON queue (user) WHERE claimed_until IS NOT NULL;
CREATE INDEX queue_by_user ON queue (user, priority);
CREATE INDEX queue_by_submission ON queue (submission);

CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    rejudge INTEGER REFERENCES rejudges,
    judged_at INTEGER NOT NULL,
    -- What stood before this result.
    earlier_verdict TEXT,
    earlier_score REAL,
    verdict TEXT NOT NULL,
    score REAL,
    -- JSON.
    judgement TEXT NOT NULL
) STRICT;

CREATE INDEX results_by_submission ON results (submission);
CREATE INDEX results_by_rejudge ON results (rejudge) WHERE rejudge IS NOT NULL;

CREATE TABLE extensions (
    assignment TEXT NOT NULL,
    user INTEGER NOT NULL REFERENCES users,
    -- As the teacher wrote it, on the course's clock.
    due TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (assignment, user)
) STRICT, WITHOUT ROWID;

CREATE TABLE overrides (
    assignment TEXT NOT NULL,
    user INTEGER NOT NULL REFERENCES users,
    problem TEXT NOT NULL,
    score REAL NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (assignment, user, problem)
) STRICT, WITHOUT ROWID;

CREATE TABLE marks (
    assignment TEXT NOT NULL,
    user INTEGER NOT NULL REFERENCES users,
    problem TEXT NOT NULL,
    -- Empty for a comment on no one item.
    item TEXT NOT NULL,
    points REAL,
    comment TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (assignment, user, problem, item)
) STRICT, WITHOUT ROWID;

-- The assignments whose marks and comments students see.
CREATE TABLE releases (
    assignment TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- What staff changed, and which uploads were refused.
CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL
) STRICT;

CREATE INDEX log_by_kind ON log (kind, id);

CREATE TRIGGER submission_added AFTER INSERT ON submissions BEGIN
    UPDATE users SET activity = activity + 1 WHERE id = new.user;
END;

CREATE TRIGGER submission_changed AFTER UPDATE ON submissions BEGIN
    UPDATE users SET activity = activity + 1 WHERE id = new.user;
END;
