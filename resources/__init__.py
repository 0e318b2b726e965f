"""Data that ships with Handrail."""
