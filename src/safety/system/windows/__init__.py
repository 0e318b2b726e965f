"""The Win32 calls. A module that needs Windows asserts so, which also tells mypy to skip it elsewhere."""
