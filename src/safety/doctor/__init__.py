"""Checks that this computer can run a session: the checks, the self-test and the stop trial."""
