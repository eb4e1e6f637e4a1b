"""What descriptions and labels say. Pure Python, and light to import."""
