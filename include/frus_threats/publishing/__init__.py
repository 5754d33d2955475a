"""From the files to frus.duckdb, which users read."""
