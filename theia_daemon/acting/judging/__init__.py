"""Reads what will really get the input, just before it is sent, and asks the policy."""
