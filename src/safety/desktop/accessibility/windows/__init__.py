"""Reads controls through UI Automation, or MSAA where that shows nothing. Both become the same kind of node."""
