"""Reads controls through the accessibility API of macOS."""
