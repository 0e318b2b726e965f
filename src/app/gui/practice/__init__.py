"""The practice form, which is another process so that the agent may use it."""
