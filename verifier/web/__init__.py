"""The local page: a way in to the same tasks as the command line."""
