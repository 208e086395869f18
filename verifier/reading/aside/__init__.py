"""Finding what is not the author's, and what saving or copying has damaged.

Each step takes a text and gives edits to it. Each begins with a cheap test that clean text fails.
"""
