"""Requests and answers. Every route and generated client schema comes from these."""
