"""The consent dialog, which comes before every session, and its parts."""
