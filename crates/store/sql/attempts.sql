-- name: start_attempt
UPDATE attempts SET state = 'running', status = NULL, reason = '', started_ms = $3
WHERE run_id = $1 AND attempt = $2;

-- name: move_attempt
UPDATE attempts SET state = $3, reason = $4 WHERE run_id = $1 AND attempt = $2 AND state <> 'ended';

-- name: add_event
INSERT INTO events (run_id, attempt, position, progress_json)
SELECT $1, $2, COALESCE(MAX(position), 0) + 1, $3 FROM events WHERE run_id = $1 AND attempt = $2;

-- name: delete_events
DELETE FROM events WHERE run_id = $1 AND attempt = $2;

-- name: events
SELECT progress_json AS value_json FROM events WHERE run_id = $1 AND attempt = $2 ORDER BY position;

-- name: end_attempt
UPDATE attempts SET state = 'ended', status = $3, reason = $4, duration_ms = $5, is_replayed = $6,
  repairs = $7, is_claimed = $8, retries = $9, approvals = $10, rescues = $11, actions = $12,
  model_calls = $13, unpriced_calls = $14, model_micro_usd = $15, is_evidenced = $16
WHERE run_id = $1 AND attempt = $2;

-- name: score_fields
UPDATE attempts SET fields_expected = $3, fields_right = $4 WHERE run_id = $1 AND attempt = $2;

-- name: put_report
INSERT INTO reports (run_id, attempt, outcomes_json, report_json) VALUES ($1, $2, $3, $4)
ON CONFLICT (run_id, attempt) DO UPDATE SET outcomes_json = $3, report_json = $4;

-- name: report
SELECT report_json AS value_json FROM reports WHERE run_id = $1 AND attempt = $2;

-- name: put_records
INSERT INTO records (run_id, attempt, records_json) VALUES ($1, $2, $3)
ON CONFLICT (run_id, attempt) DO UPDATE SET records_json = $3;

-- name: records
SELECT records_json AS value_json FROM records WHERE run_id = $1 AND attempt = $2;

-- name: attempts
SELECT attempt, scenario, name, repeat, state, status, reason, started_ms, duration_ms, is_replayed,
  repairs, model_calls
FROM attempts WHERE run_id = $1 AND attempt BETWEEN $2 AND $3 ORDER BY attempt;

-- name: worst_attempts
SELECT attempt, scenario, name, repeat, state, status, reason, started_ms, duration_ms, is_replayed,
  repairs, model_calls
FROM attempts WHERE run_id = $1
ORDER BY CASE
  WHEN state = 'paused' THEN 0 WHEN status = 'failed' THEN 1 WHEN state IN ('queued', 'dropped') THEN 6
  WHEN status = 'error' THEN 2 WHEN status = 'passed' THEN 5 WHEN state = 'running' THEN 4 ELSE 3
END, attempt LIMIT $2 OFFSET $3;

-- name: delete_report
DELETE FROM reports WHERE run_id = $1 AND attempt = $2;
