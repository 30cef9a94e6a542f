"""The dashboard: one HTML page that holds its data, style and script."""
