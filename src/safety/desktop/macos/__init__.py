"""macOS 14 and later. Not yet run on a Mac.

Everything is measured in points, as events, windows, accessibility and Qt are there. Only `native` calls the system.
"""
