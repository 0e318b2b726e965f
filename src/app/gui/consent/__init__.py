"""The question before every session."""
