"""Background jobs and model promotion, with their pages and API."""
