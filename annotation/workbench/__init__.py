"""The review page, and the parts of it that the paste page and the printable report share."""
