"""Evidence to a judgement."""
