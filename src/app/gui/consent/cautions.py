"""What the person must know before they allow a session, whether or not they open the details."""

import os
from itertools import filterfalse

from app.gui.common.translation import tr
from app.gui.consent.facts import NO_ACCESSIBILITY, own_windows
from app.gui.consent.model_facts import model_caveats
from app.gui.consent.tool_facts import unconfined_commands
from safety.doctor import readiness
from safety.session.config import SessionConfig
from safety.text import one_line
from safety.view import previews
from safety.view.previews import Preview

_LONGEST_LIST = 200
_NO_SANDBOX = tr("This desktop is no sandbox: its programs have your rights, and can reach your files and the network.")
_NO_OWN_WINDOW = tr(
    "Handrail has found no window of this agent's own, so it cannot keep the agent out of one. If it has one, untick "
    "that app under Details."
)
_WEAKER = tr(
    "These safeguards are weaker on Wayland. With a virtual desktop, the agent does not use your screen at all."
)


def cautions(config: SessionConfig, preview: Preview | None) -> str:
    """A line for each. `config` is the session as it was proposed."""
    found = [readiness.UNTRIED] if readiness.is_untried() else []
    if config.model and not config.client:
        found += model_caveats(config)
    if config.is_unencrypted:
        found.append(one_line(tr("Screenshots go to {host} unencrypted.").format(host=config.host)))
    if config.model and config.is_virtual and not config.is_sandboxed:
        found.append(_NO_SANDBOX)
    if commands := unconfined_commands(config):
        found.append(commands)
    if config.client and preview and not own_windows(config, preview):
        found.append(_NO_OWN_WINDOW)
    if config.model and preview and preview.accessibility_is_on is None:
        found.append(NO_ACCESSIBILITY)
    if config.undo and (missing := list(filterfalse(os.path.isdir, config.undo.folders))):
        folders = one_line(", ".join(missing), _LONGEST_LIST)
        found.append(tr("Not found, so not protected: {folders}").format(folders=folders))
    return "\n".join(f"•  {line}" for line in found) if found[1:] else "".join(found)


def weaker_here(config: SessionConfig) -> str:
    """The warning about safeguards that this desktop holds less well, if there are any."""
    weaknesses = () if config.is_virtual else previews.weaknesses()
    lines = [f"{weakness.safeguard}: {weakness.words}" for weakness in weaknesses]
    return "\n•  ".join([_WEAKER, *lines]) if lines else ""
