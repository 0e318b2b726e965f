"""The calls into macOS, through pyobjc and ctypes. `tests/macos/check_names.py` checks their names against pyobjc.

Names are imported one by one: pyobjc loads each on first use, which is not safe from two threads at once.
"""
