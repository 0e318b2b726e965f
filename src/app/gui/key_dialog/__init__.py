"""Asking for an API key."""
