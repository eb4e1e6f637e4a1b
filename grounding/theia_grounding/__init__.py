"""Turns an image and descriptions into boxes. Knows neither HTTP routes nor the desktop."""
