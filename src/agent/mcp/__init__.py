"""The MCP server, and the agent that stands for an MCP client inside the app."""
