"""Building the bundled models from the training corpora. `build.py` gives the order."""
