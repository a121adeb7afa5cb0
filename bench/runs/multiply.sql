-- Copies the one stored run into 10,000 over 29 days: 5 attempts each, of 200 Scenarios, every 17th run failed.
CREATE TEMP TABLE copies AS
WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 9999)
SELECT n, 'copy' || n AS id, (SELECT started_ms FROM runs) - n * 250000 AS started_ms,
  CASE n % 17 WHEN 0 THEN 'failed' ELSE 'passed' END AS status
FROM counted ORDER BY n DESC;

CREATE TEMP TABLE first_attempts AS SELECT * FROM attempts;
CREATE TEMP TABLE first_reports AS SELECT * FROM reports;

INSERT INTO runs (id, kind, title, revision, status, started_ms, duration_ms, is_held)
SELECT id, 'scenarios', '5 Scenarios', 'v' || (n / 20), status, started_ms, 5000, 1 FROM copies;

INSERT INTO attempts (run_id, attempt, scenario, name, repeat, state, status, reason, started_ms,
  duration_ms, is_claimed, actions, is_evidenced)
SELECT id, attempt, 'scenarios/' || ((n * 5 + attempt) % 200) || '.yaml', 'Scenario ' || ((n * 5 + attempt) % 200),
  1, state, copies.status, reason, copies.started_ms, duration_ms + n % 300, is_claimed, actions, is_evidenced
FROM copies CROSS JOIN first_attempts;

INSERT INTO reports SELECT id, attempt, outcomes_json, report_json FROM copies CROSS JOIN first_reports;

INSERT OR IGNORE INTO scenarios SELECT scenario, name, MAX(started_ms) FROM attempts GROUP BY scenario;

SELECT COUNT(*), 'runs and', (SELECT COUNT(*) FROM attempts), 'attempts' FROM runs;
