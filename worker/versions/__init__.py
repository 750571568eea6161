"""Adding, comparing and promoting model versions."""
