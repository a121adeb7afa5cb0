-- name: lock_lease
INSERT INTO leases (run_id, attempt) SELECT run_id, attempt FROM attempts WHERE run_id = $1 AND attempt = $2
ON CONFLICT (run_id, attempt) DO UPDATE SET tries = leases.tries;

-- name: postgres_limit_idling
SELECT set_config('idle_in_transaction_session_timeout', '10s', true) AS value;

-- name: open_lease
SELECT worker, tries, expires_ms, is_repeatable, intent, written
FROM leases JOIN attempts USING (run_id, attempt)
WHERE run_id = $1 AND attempt = $2 AND status IS NULL;

-- name: claim_attempt
UPDATE attempts SET state = 'running', reason = '' WHERE run_id = $1 AND attempt = $2 AND status IS NULL;

-- name: take_lease
UPDATE leases SET token = $3, worker = $4, expires_ms = $5, is_repeatable = $6, tries = tries + 1,
  intent = NULL, written = NULL
WHERE run_id = $1 AND attempt = $2;

-- name: revoke_lease
UPDATE leases SET token = NULL, expires_ms = 0 WHERE run_id = $1 AND attempt = $2;

-- name: lose_attempt
UPDATE attempts SET state = 'ended', status = 'error', reason = $3
WHERE run_id = $1 AND attempt = $2 AND status IS NULL;

-- name: renew_lease
UPDATE leases SET expires_ms = $4 WHERE run_id = $1 AND attempt = $2 AND token = $3;

-- name: note_intent
UPDATE leases SET expires_ms = $4, intent = $5 WHERE run_id = $1 AND attempt = $2 AND token = $3;

-- name: note_write
UPDATE leases SET expires_ms = $4, written = COALESCE(written, $5)
WHERE run_id = $1 AND attempt = $2 AND token = $3;

-- name: hand_lease_back
UPDATE leases SET token = NULL, expires_ms = 0, tries = tries - 1
WHERE run_id = $1 AND attempt = $2 AND token = $3 AND intent IS NULL AND written IS NULL;

-- name: end_queued_attempts
UPDATE attempts SET state = 'dropped', status = 'error', reason = $2 WHERE run_id = $1 AND state = 'queued';

-- name: open_attempts
SELECT attempt AS value FROM attempts WHERE run_id = $1 AND status IS NULL;

-- name: lease_holders
SELECT attempt, worker, tries FROM leases WHERE run_id = $1 AND worker <> '' ORDER BY attempt;
