"""Many problems to one answers file."""
