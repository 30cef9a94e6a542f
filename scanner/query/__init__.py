"""SQL over the org's tables, on DuckDB. The SQL is not trusted."""
