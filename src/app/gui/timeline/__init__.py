"""A session step by step: the live log and the review alike."""
