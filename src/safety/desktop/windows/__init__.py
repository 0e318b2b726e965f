"""Windows 10 and 11. A module that needs Windows asserts so, which also tells mypy to skip it elsewhere."""
