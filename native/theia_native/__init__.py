"""Everything that touches the operating system or a C library."""
