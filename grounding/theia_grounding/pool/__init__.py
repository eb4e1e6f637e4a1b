"""Worker processes that hold an engine each, so that no crash or hang reaches the daemon."""
