"""The lines that make each client start `handrail mcp`."""

import json
import shlex
import sys
from typing import Any, NamedTuple

import tomlkit

from app import paths

_CODEX_WAITS_S = 3600  # it gives up on a call after a minute otherwise, and a call waits for the person


class Config(NamedTuple):
    where: str
    text: str


def configs(*, is_virtual: bool) -> dict[str, Config]:
    program = str(paths.program())
    server: dict[str, Any] = {"command": program, "args": ["mcp", *(["--desktop", "virtual"] * is_virtual)]}
    if home := paths.chosen_home():
        server["env"] = {"HANDRAIL_HOME": str(home)}
    usual = json.dumps({"mcpServers": {"handrail": server}}, indent=2, ensure_ascii=False)
    variables = [word for name, value in server.get("env", {}).items() for word in ("--env", f"{name}={value}")]
    adding = ["claude", "mcp", "add", *variables, "--scope", "user", "handrail", "--", program, *server["args"]]
    return {
        "Claude Code": Config("Run this in a terminal:", _command_line(adding)),
        "Claude Desktop": Config(
            "Add this to claude_desktop_config.json, under Settings, Developer, Edit Config:", usual
        ),
        "Codex": Config(
            "Add this to ~/.codex/config.toml:",
            tomlkit.dumps({"mcp_servers": {"handrail": server | {"tool_timeout_sec": _CODEX_WAITS_S}}}),
        ),
        "Cursor": Config("Add this to ~/.cursor/mcp.json:", usual),
        "Gemini CLI": Config("Add this to ~/.gemini/settings.json:", usual),
        "VS Code": Config(
            "Run the command “MCP: Open User Configuration”, and add this:",
            json.dumps({"servers": {"handrail": {"type": "stdio", **server}}}, indent=2, ensure_ascii=False),
        ),
        "Another client": Config("Most clients take a stdio server in this form:", usual),
    }


def _command_line(words: list[str]) -> str:
    if sys.platform == "win32":
        import subprocess

        return subprocess.list2cmdline(words)
    return shlex.join(words)
