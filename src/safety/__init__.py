"""All that reaches the desktop, and all that keeps it safe. Start reading at `supervisor.py`."""
