"""Articles, charges and their criminal elements."""
