"""What the consent dialog says of the optional tool groups."""

from app.config.protected_folders import short_name
from app.gui.common.translation import tr
from safety.session.config import SessionConfig
from safety.text import one_line

_LONGEST_LIST = 300
_GROUPS = {
    "files": tr("read and change files in the shared folders"),
    "commands": tr("run commands that you allow"),
    "fetch": tr("fetch pages from the web"),
    "memory": tr("keep notes for later sessions"),
    "skills": tr("read your skills"),
}
_CONFINED = tr("Run in a sandbox. Of your files they reach only the shared folders, and they have no network.")
_NO_SANDBOX = tr("Commands run without a sandbox, so they can reach all your files and the network.")
_UNCONFINED = tr("No sandbox: they have all your rights, and can reach all your files and the network. {why}")


def tool_uses(config: SessionConfig) -> str:
    *first, last = (_GROUPS[group] for group in config.tools.groups)
    uses = tr("{first}, and {last}").format(first=", ".join(first), last=last) if first else last
    return tr("It can also {uses}.").format(uses=uses)


def unconfined_commands(config: SessionConfig) -> str:
    """A warning, where the agent can run commands without a sandbox."""
    return _NO_SANDBOX if "commands" in config.tools.groups and config.tools.sandbox_problem else ""


def tool_facts(config: SessionConfig) -> dict[str, str]:
    """The dialog's rows, by their headings."""
    tools = config.tools
    found = {}
    if tools.groups:
        found[tr("Tools")] = tool_uses(config)
    if "commands" in tools.groups:
        found[tr("Commands")] = _UNCONFINED.format(why=tools.sandbox_problem) if tools.sandbox_problem else _CONFINED
    if tools.shared_folders:
        folders = one_line(", ".join(map(short_name, tools.shared_folders)), _LONGEST_LIST)
        found[tr("Shared folders")] = tr("{folders}. All that is in them can be read and sent.").format(folders=folders)
    elif "files" in tools.groups:
        found[tr("Shared folders")] = tr("None, so the file tools reach nothing. Choose some in Settings, under Tools.")
    return found
