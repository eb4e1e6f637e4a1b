"""Many actions in one request: batches and workflows."""
