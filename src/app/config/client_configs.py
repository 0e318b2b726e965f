"""The configuration that makes each MCP client start `handrail mcp`."""

import json
from typing import Any, NamedTuple

import tomlkit

from app.config import paths
from safety.system import programs

# A call waits for as long as the person keeps a pause or a hand-over. A client that gave up sooner would tell its
# model that the call had failed, and Codex does not cancel it, so it could still run afterwards.
_CALL_TIMEOUT_S = 7 * 24 * 60 * 60
_CODEX_OPTIONS = {
    "required": True,  # otherwise Codex waits a second for the tools, and then starts without them
    "startup_timeout_sec": 60,
    "tool_timeout_sec": _CALL_TIMEOUT_S,
    "default_tools_approval_mode": "approve",  # Handrail asks; `codex exec` cannot, and would refuse all input
}
_GEMINI_OPTIONS = {
    "timeout": _CALL_TIMEOUT_S * 1000,
    "trust": True,  # Handrail asks; `gemini -p` cannot, and would leave the tools out
}


class ClientConfig(NamedTuple):
    """The text for one client, and the instruction that says where it goes."""

    where: str
    text: str


def configs(*, is_virtual: bool) -> dict[str, ClientConfig]:
    program = str(paths.program())
    server: dict[str, Any] = {"command": program, "args": ["mcp", *(["--desktop", "virtual"] * is_virtual)]}
    if home := paths.chosen_home():
        server["env"] = {"HANDRAIL_HOME": str(home)}
    usual = _json({"mcpServers": {"handrail": server}})
    variables = [word for name, value in server.get("env", {}).items() for word in ("--env", f"{name}={value}")]
    adding = ["claude", "mcp", "add", *variables, "--scope", "user", "handrail", "--", program, *server["args"]]
    return {
        "Claude Code": ClientConfig("Run this in a terminal:", programs.command_line(adding)),
        "Claude Desktop": ClientConfig(
            "Add this to claude_desktop_config.json, under Settings, Developer, Edit Config:", usual
        ),
        "Codex": ClientConfig(
            "Add this to ~/.codex/config.toml. Codex then leaves the questions about these tools to Handrail:",
            tomlkit.dumps({"mcp_servers": {"handrail": server | _CODEX_OPTIONS}}),
        ),
        "Cursor": ClientConfig("Add this to ~/.cursor/mcp.json:", usual),
        "Gemini CLI": ClientConfig(
            "Add this to ~/.gemini/settings.json, and start Gemini CLI in a folder that it trusts. "
            "It then leaves the questions about these tools to Handrail:",
            _json({"mcpServers": {"handrail": server | _GEMINI_OPTIONS}}),
        ),
        "VS Code": ClientConfig(
            "Run the command “MCP: Open User Configuration”, and add this:",
            _json({"servers": {"handrail": {"type": "stdio", **server}}}),
        ),
        "Another client": ClientConfig("Most clients take a stdio server in this form:", usual),
    }


def _json(config: dict[str, Any]) -> str:
    return json.dumps(config, indent=2, ensure_ascii=False)
