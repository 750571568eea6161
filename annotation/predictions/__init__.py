"""Model versions and what they predicted."""
