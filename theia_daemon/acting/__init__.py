"""The one gate that every action passes. `table.py` has a row for each."""
