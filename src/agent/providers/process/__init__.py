"""Runs a provider in a process of its own. Python cannot unload an SDK, which takes tens of megabytes."""
