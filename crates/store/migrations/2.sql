-- Which worker of a cluster may carry an attempt out, and what it has sent.
CREATE TABLE leases (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attempt BIGINT NOT NULL,
  -- NULL while no worker holds it.
  token TEXT,
  worker TEXT NOT NULL DEFAULT '',
  tries BIGINT NOT NULL DEFAULT 0,
  expires_ms BIGINT NOT NULL DEFAULT 0,
  is_repeatable BIGINT NOT NULL DEFAULT 0,
  -- The input that may be on its way, until all that it began is known.
  intent TEXT,
  -- The first write that it let out.
  written TEXT,
  PRIMARY KEY (run_id, attempt)
);
