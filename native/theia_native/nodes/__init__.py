"""Accessibility for systems that hand out one object per control: UI Automation and macOS AX.

A platform supplies a `Provider`; walking, handles, deadlines and searching are here.
"""
