"""`--values`: expand every root of a scanned repo, for the `instances/` directory."""
