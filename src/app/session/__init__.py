"""A session's life, from the request to the ending, for the window, headless runs and MCP alike."""
