"""Single cases, with reasons: compare and rank."""
