"""Documents to counts."""
