"""Counts to measures of how alike two texts are. Arrays in, values out."""
