-- name: note_finding
INSERT INTO findings (id, times_seen, first_seen_ms, last_seen_ms, app, sighting_json)
VALUES ($1, 1, $2, $2, $3, $4)
ON CONFLICT (id) DO UPDATE SET times_seen = findings.times_seen + 1, last_seen_ms = $2, sighting_json = $4;

-- name: findings
SELECT id, is_dismissed, times_seen, first_seen_ms, last_seen_ms, sighting_json FROM findings
WHERE is_dismissed = $1 AND (CAST($2 AS TEXT) IS NULL OR app = $2) ORDER BY last_seen_ms DESC, id LIMIT $3;

-- name: count_findings
SELECT COUNT(*) AS value FROM findings WHERE is_dismissed = 0;

-- name: dismiss_finding
UPDATE findings SET is_dismissed = $2 WHERE id = $1;

-- name: put_document
INSERT INTO documents (space, name, updated_ms, body_json) VALUES ($1, $2, $3, $4)
ON CONFLICT (space, name) DO UPDATE SET updated_ms = $3, body_json = $4;

-- name: swap_document
UPDATE documents SET updated_ms = $3, body_json = $4 WHERE space = $1 AND name = $2 AND body_json = $5;

-- name: add_document
INSERT INTO documents (space, name, updated_ms, body_json) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING;

-- name: document_text
SELECT body_json AS value FROM documents WHERE space = $1 AND name = $2;

-- name: documents
SELECT name, updated_ms, body_json FROM documents WHERE space = $1 ORDER BY name;

-- name: delete_old_documents
DELETE FROM documents WHERE space = $1 AND updated_ms < $2;

-- name: delete_documents
DELETE FROM documents WHERE space = $1 AND (CAST($2 AS TEXT) IS NULL OR name = $2);
