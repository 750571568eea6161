"""A whole home in one file, which any later release restores on either database engine."""
