"""Agents that follow a script in place of a model: the practice run and the safety drill."""
