"""The action log, for a running session and for a past one."""
