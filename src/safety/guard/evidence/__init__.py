"""Gathers what the policy judges: the target of an action, and what was entered before it."""
