"""The job table, and the running and recovery of jobs."""
