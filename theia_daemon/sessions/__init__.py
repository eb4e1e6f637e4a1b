"""What belongs to one caller, and how callers share the rest."""
