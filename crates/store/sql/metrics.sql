-- name: next_start
SELECT MIN(started_ms) AS value FROM attempts WHERE started_ms >= $1;

-- name: sums
SELECT STRING_AGG(CAST(duration_ms AS TEXT), ' ') FILTER (WHERE status = 'passed') AS durations,
  COUNT(*) AS attempts,
  COUNT(*) FILTER (WHERE status = 'passed') AS passed,
  COUNT(*) FILTER (WHERE status = 'failed') AS failed,
  COUNT(*) FILTER (WHERE is_claimed = 1) AS claims,
  COUNT(*) FILTER (WHERE is_claimed = 1 AND status = 'failed') AS false_claims,
  COUNT(*) FILTER (WHERE retries > 0) AS retried,
  COUNT(*) FILTER (WHERE retries > 0 AND status = 'passed') AS recovered,
  COUNT(*) FILTER (WHERE approvals > 0) AS approved,
  COUNT(*) FILTER (WHERE rescues > 0) AS rescued,
  COUNT(*) FILTER (WHERE is_replayed = 1) AS replayed,
  COUNT(*) FILTER (WHERE is_evidenced = 1) AS evidenced,
  CAST(SUM(retries) AS BIGINT) AS retries,
  CAST(SUM(fields_expected) AS BIGINT) AS fields_expected,
  CAST(SUM(fields_right) AS BIGINT) AS fields_right,
  CAST(SUM(duration_ms) AS BIGINT) AS browser_ms,
  CAST(SUM(actions) AS BIGINT) AS actions,
  CAST(SUM(model_calls) AS BIGINT) AS model_calls,
  CAST(SUM(unpriced_calls) AS BIGINT) AS unpriced_calls,
  CAST(SUM(model_micro_usd) AS BIGINT) AS model_micro_usd
FROM attempts
WHERE started_ms >= $1 AND started_ms < $2 AND state = 'ended' AND (CAST($3 AS TEXT) IS NULL OR environment = $3)
  -- A discovery on a cluster is stored as an attempt, but is no task to complete.
  AND (scenario <> '' OR NOT EXISTS (SELECT 1 FROM runs WHERE id = run_id AND kind = 'discovery'))
HAVING COUNT(*) > 0;
