"""Stored cases: import, search, listing and deletion."""
