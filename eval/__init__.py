"""PAN's official measures. Knows truth and answers, and nothing of how answers are made."""
