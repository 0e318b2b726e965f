"""The record of every session: events in SQLite, images in files. docs/journal.md gives the format."""
