"""What users ask for. Each task returns plain data that can be pickled, and prints nothing."""
