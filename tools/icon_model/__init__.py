"""Builds the icon network. Run `python -m tools.icon_model --help`."""
