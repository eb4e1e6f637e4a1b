"""Routes, grouped by job. They translate; the work is done elsewhere."""
