"""`theia mcp`: the daemon as tools for any MCP host."""
