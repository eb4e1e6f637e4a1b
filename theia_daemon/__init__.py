"""The Theia daemon and the `theia` command."""

__version__ = "0.1.0"
