"""What may be seen and done. Every route and client passes through here."""
