"""All sessions together: finding one, what they sent, paid or deleted, and what they cost."""
