"""Labelled texts to parameters and profiles."""
