-- name: sqlite_settings
PRAGMA busy_timeout = 30000;
PRAGMA synchronous = NORMAL;

-- name: sqlite_wal
PRAGMA journal_mode = WAL;

-- name: sqlite_begin
BEGIN IMMEDIATE

-- name: sqlite_has_format
SELECT COUNT(*) AS value FROM sqlite_master WHERE name = 'store_format';

-- name: postgres_has_format
SELECT COUNT(*) AS value FROM information_schema.tables
WHERE table_name = 'store_format' AND table_schema = current_schema();

-- name: postgres_lock_format
SELECT COUNT(*) AS value FROM (SELECT pg_advisory_xact_lock(7873366)) AS locked;

-- name: create_format
CREATE TABLE IF NOT EXISTS store_format (version BIGINT PRIMARY KEY);

-- name: format
SELECT COALESCE(MAX(version), 0) AS value FROM store_format;

-- name: add_format
INSERT INTO store_format (version) VALUES ($1);
