"""Runs a provider in a process of its own. Python cannot unload an SDK, which takes about 100 MB."""
