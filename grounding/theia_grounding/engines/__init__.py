"""The engines behind the ladder: ocr, cpp, torch and openai."""
