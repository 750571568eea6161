"""Text preparation, networks, training, scoring and model bundles. No Django."""
