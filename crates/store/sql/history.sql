-- name: scenarios
SELECT scenario, name FROM scenarios WHERE LOWER(name || ' ' || scenario) LIKE LOWER($1) ESCAPE '!'
ORDER BY name, scenario LIMIT $2 OFFSET $3;

-- name: scenario
SELECT scenario, name FROM scenarios WHERE scenario = $1;

-- name: troubled_scenarios
SELECT scenario, name FROM scenarios WHERE (
  SELECT status FROM attempts WHERE attempts.scenario = scenarios.scenario AND state = 'ended'
  ORDER BY started_ms DESC LIMIT 1
) <> 'passed' ORDER BY last_run_ms DESC, name LIMIT $1;

-- name: scenario_history
SELECT a.run_id, a.attempt, a.status, a.reason, a.started_ms, a.duration_ms, a.environment, runs.revision,
  COALESCE(reports.outcomes_json, '[]') AS outcomes_json
FROM (
  SELECT * FROM attempts WHERE scenario = $1 AND state = 'ended' ORDER BY started_ms DESC LIMIT $2
) AS a
JOIN runs ON runs.id = a.run_id
LEFT JOIN reports ON $3 = 1 AND reports.run_id = a.run_id AND reports.attempt = a.attempt
ORDER BY a.started_ms DESC, a.attempt DESC;

-- name: latest_statuses
SELECT status AS name, COUNT(*) AS count FROM (
  SELECT (
    SELECT status FROM attempts WHERE attempts.scenario = scenarios.scenario AND state = 'ended'
    ORDER BY started_ms DESC LIMIT 1
  ) AS status FROM scenarios
) AS latest WHERE status IS NOT NULL GROUP BY status;
