-- name: all_runs
SELECT id AS value FROM runs ORDER BY started_ms, id;

-- name: rows_of_run
SELECT * FROM {table} WHERE {key} = $1;

-- name: rows_of_table
SELECT * FROM {table};

-- name: postgres_add_rows
INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, CAST($1 AS json))
ON CONFLICT DO NOTHING;

-- name: sqlite_tables
SELECT name AS value FROM sqlite_master WHERE type = 'table' ORDER BY name;
