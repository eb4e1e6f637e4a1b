"""Scores a grounding backend on a folder of labelled screenshots."""
