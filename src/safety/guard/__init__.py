"""The pipeline that every action takes, and its stages. `guard.py` is the entry point."""
