"""The two ends of the local socket, by which commands and the MCP bridge reach the running app."""
