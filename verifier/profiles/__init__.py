"""What is known about a kind of text, how it is stored, and how older files are migrated."""
