-- name: add_run
INSERT INTO runs (id, kind, title, environment, revision, base_url, started_ms, is_held)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8);

-- name: add_attempt
INSERT INTO attempts (run_id, attempt, scenario, name, repeat, environment, state, started_ms)
VALUES ($1, $2, $3, $4, $5, $6, 'queued', $7);

-- name: note_scenario
INSERT INTO scenarios (scenario, name, last_run_ms) VALUES ($1, $2, $3)
ON CONFLICT (scenario) DO UPDATE SET name = $2, last_run_ms = $3;

-- name: end_run
UPDATE runs SET status = $2, duration_ms = $3 WHERE id = $1 AND status IS NULL;

-- name: end_open_attempts
UPDATE attempts SET status = 'error', state = CASE state WHEN 'queued' THEN 'dropped' ELSE 'ended' END,
  reason = CASE state WHEN 'queued' THEN 'the run ended before this attempt began' ELSE $2 END
WHERE run_id = $1 AND state NOT IN ('ended', 'dropped');

-- name: held_runs
SELECT id AS value FROM runs WHERE status IS NULL AND is_held = 1;

-- name: count_active_runs
SELECT COUNT(*) AS value FROM runs WHERE status IS NULL;

-- name: cancel_run
UPDATE runs SET is_cancelled = 1 WHERE id = $1 AND status IS NULL;

-- name: is_cancelled
SELECT is_cancelled AS value FROM runs WHERE id = $1;

-- name: run
SELECT id, kind, title, environment, revision, base_url, status, started_ms, duration_ms, is_cancelled
FROM runs WHERE id = $1;

-- name: runs
SELECT id, kind, title, environment, revision, base_url, status, started_ms, duration_ms, is_cancelled
FROM runs
WHERE (CAST($1 AS TEXT) IS NULL OR COALESCE(status, 'running') = $1)
  AND (CAST($2 AS TEXT) IS NULL OR environment = $2)
  AND (CAST($3 AS TEXT) IS NULL OR revision = $3)
  AND (CAST($4 AS TEXT) IS NULL OR (started_ms, id) < (SELECT started_ms, id FROM runs WHERE id = $4))
ORDER BY started_ms DESC, id DESC LIMIT $5;

-- name: tally
SELECT COALESCE(status, state) AS name, COUNT(*) AS count FROM attempts WHERE run_id = $1 GROUP BY 1;

-- name: prunable_runs
SELECT id AS value FROM runs
WHERE status IS NOT NULL AND (started_ms < $1 OR started_ms < (
  SELECT started_ms FROM runs ORDER BY started_ms DESC LIMIT 1 OFFSET $2
) OR $3 = 1)
ORDER BY started_ms LIMIT $4;

-- name: delete_run
DELETE FROM runs WHERE id = $1;

-- name: delete_idle_scenarios
DELETE FROM scenarios WHERE NOT EXISTS (SELECT 1 FROM attempts WHERE attempts.scenario = scenarios.scenario);

-- name: lose_run
UPDATE runs SET status = 'error' WHERE id = $1 AND status IS NULL;
