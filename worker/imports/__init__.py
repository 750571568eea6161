"""Importing files as a job."""
