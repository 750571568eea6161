"""The law catalog, cases, predictions, reviews and file formats, with their pages and API."""
