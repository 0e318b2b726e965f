"""The live self-test: its window, and the test card, which is another process so that input may reach it."""
