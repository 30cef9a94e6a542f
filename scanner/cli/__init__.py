"""One small file per command: options in, one workflow call, print."""
