"""Snapshots and the training job."""
