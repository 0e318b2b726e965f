"""The calls into macOS, through pyobjc and ctypes. `tests/macos/check_names.py` checks their names against pyobjc."""
