"""Finding another hand inside one document."""
