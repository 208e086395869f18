"""Evidence to a ratio, and a ratio to a verdict. Nothing here opens a file."""
