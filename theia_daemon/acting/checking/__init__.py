"""What came of the input."""
