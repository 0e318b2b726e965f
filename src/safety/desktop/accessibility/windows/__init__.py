"""Reads controls through UI Automation, or MSAA where that shows nothing. Both become an `Accessible`."""
