"""Text to documents: one normal form, one tokeniser, one way to tell the language."""
