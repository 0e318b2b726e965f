"""The first start: a welcome, the checks, the safety drill and the choice of an agent."""
