"""Questions to the person, and what their answers cover."""
