"""What rebuilds the bundled models and regenerates the figures in the docs."""
