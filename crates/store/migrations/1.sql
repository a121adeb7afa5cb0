-- Only TEXT and BIGINT, so that SQLite and Postgres take the same statements.
-- Times are milliseconds since 1970. A column named *_json holds JSON, and one named is_* holds 0 or 1.

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  title TEXT NOT NULL,
  environment TEXT,
  revision TEXT,
  base_url TEXT,
  -- NULL until it has ended.
  status TEXT,
  started_ms BIGINT NOT NULL,
  duration_ms BIGINT,
  -- A process on this machine holds a lock file for as long as it runs.
  is_held BIGINT NOT NULL,
  is_cancelled BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_time ON runs (started_ms, id);
CREATE INDEX runs_by_status ON runs (status, started_ms);

-- Narrow, since metrics read many of them. The evidence is in `reports`.
CREATE TABLE attempts (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attempt BIGINT NOT NULL,
  scenario TEXT NOT NULL,
  name TEXT NOT NULL,
  repeat BIGINT NOT NULL,
  environment TEXT,
  -- queued, running, paused, ended, or dropped when its run ended before it began.
  state TEXT NOT NULL,
  status TEXT,
  -- Why it has its status; until then, what it is doing.
  reason TEXT NOT NULL DEFAULT '',
  started_ms BIGINT NOT NULL,
  duration_ms BIGINT NOT NULL DEFAULT 0,
  is_replayed BIGINT NOT NULL DEFAULT 0,
  repairs BIGINT NOT NULL DEFAULT 0,
  is_claimed BIGINT NOT NULL DEFAULT 0,
  retries BIGINT NOT NULL DEFAULT 0,
  approvals BIGINT NOT NULL DEFAULT 0,
  rescues BIGINT NOT NULL DEFAULT 0,
  actions BIGINT NOT NULL DEFAULT 0,
  model_calls BIGINT NOT NULL DEFAULT 0,
  unpriced_calls BIGINT NOT NULL DEFAULT 0,
  model_micro_usd BIGINT NOT NULL DEFAULT 0,
  fields_expected BIGINT NOT NULL DEFAULT 0,
  fields_right BIGINT NOT NULL DEFAULT 0,
  is_evidenced BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (run_id, attempt)
);
CREATE INDEX attempts_by_scenario ON attempts (scenario, started_ms);
CREATE INDEX attempts_by_time ON attempts (started_ms);

-- What an attempt has done so far. Its report takes their place when it ends.
CREATE TABLE events (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attempt BIGINT NOT NULL,
  position BIGINT NOT NULL,
  progress_json TEXT NOT NULL,
  PRIMARY KEY (run_id, attempt, position)
);

CREATE TABLE reports (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attempt BIGINT NOT NULL,
  outcomes_json TEXT NOT NULL,
  report_json TEXT NOT NULL,
  PRIMARY KEY (run_id, attempt)
);

CREATE TABLE records (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attempt BIGINT NOT NULL,
  records_json TEXT NOT NULL,
  PRIMARY KEY (run_id, attempt)
);

CREATE TABLE scenarios (
  scenario TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  last_run_ms BIGINT NOT NULL
);

CREATE TABLE findings (
  id TEXT PRIMARY KEY,
  is_dismissed BIGINT NOT NULL DEFAULT 0,
  times_seen BIGINT NOT NULL,
  first_seen_ms BIGINT NOT NULL,
  last_seen_ms BIGINT NOT NULL,
  app TEXT NOT NULL,
  sighting_json TEXT NOT NULL
);
CREATE INDEX findings_by_time ON findings (is_dismissed, last_seen_ms);

CREATE TABLE documents (
  space TEXT NOT NULL,
  name TEXT NOT NULL,
  updated_ms BIGINT NOT NULL,
  body_json TEXT NOT NULL,
  PRIMARY KEY (space, name)
);
