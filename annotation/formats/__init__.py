"""Readers and writers of case files. No database access."""
