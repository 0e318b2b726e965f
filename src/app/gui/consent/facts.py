"""What the consent dialog's details say of a session."""

from agent.mcp.known_clients import UNNAMED
from app.gui.common.translation import tr
from app.gui.consent.model_facts import model_facts, second_opinion_facts
from app.gui.consent.tool_facts import tool_facts
from app.history import wording
from safety.actions.keys import spell
from safety.session.config import SessionConfig
from safety.text import one_line
from safety.view import previews
from safety.view.previews import Preview

CONFIRM_MODES = {
    "ask": tr("Handrail asks you before paying, sending or deleting, but it can miss one."),
    "deny": tr("Handrail refuses paying, sending and deleting, but it can miss one."),
    "off": tr("Handrail does not ask before paying, sending or deleting. It asks only before a command runs."),
    "every": tr("Handrail asks you before every click and key."),
}
NO_ACCESSIBILITY = tr("This desktop has no accessibility service, so Handrail cannot read apps, and asks about each.")
_HOW_IT_JUDGES = tr("It goes by the words on the screen, and treats installing, sharing and the like in the same way.")
_SWITCHES_ON = tr("Handrail switches accessibility on to read what the agent clicks, and puts it back afterwards.")
_NO_SANDBOX = tr(
    "A virtual desktop, not your own screen. It is no sandbox: its programs have your rights, and can"
    " reach your files and the network."
)
_SANDBOX = tr(
    "A virtual desktop in a sandbox, not your own screen. Of your files its programs reach {folders}. They reach the"
    " web only through Handrail, which holds them to your site lists and logs each host."
)
_THROWN_AWAY = tr(
    "The agent can open other installed apps too. All start with an empty home folder, which is deleted at the end"
    " with all that is saved in it."
)
_SYSTEM_ASKS = tr(
    "The system asks next: switch on “Allow Remote Interaction” there, and press Share. Accessibility"
    " is on during the session."
)
_TEXT_IS_SENT = tr("The text of shared windows is read and sent too, even the off-screen parts of a document.")


def facts(config: SessionConfig, preview: Preview | None) -> dict[str, str]:
    """The rows of the details, by their headings. A virtual desktop has no preview."""
    found = _agent(config)
    if config.model:
        found[tr("Text")] = _TEXT_IS_SENT
    found[tr("Screen")] = (
        _virtual_screen(config)
        if config.is_virtual
        else tr("{monitor}, with your real mouse and keyboard.").format(monitor=config.monitor)
    )
    if config.apps:
        found[tr("Apps")] = f"{one_line(', '.join(config.apps), 400)}. {_THROWN_AWAY}"
    found |= tool_facts(config)
    if config.client and preview and (own := own_windows(config, preview)):
        found[tr("Its own window")] = tr("The agent cannot click or type in {own}.").format(own=own)
    if config.model:
        scope = config.scope
        lists = {tr("Only apps"): scope.allowed_apps, tr("Blocked apps"): scope.blocked_apps}
        lists |= {tr("Only sites"): scope.allowed_sites, tr("Blocked sites"): scope.blocked_sites}
        found[tr("Questions")] = CONFIRM_MODES[config.confirm]
        if config.confirm in ("ask", "deny"):
            found[tr("Questions")] += f" {_HOW_IT_JUDGES}"
        found |= second_opinion_facts(config)
        if config.new_sites == "allow" and (not config.is_virtual or config.tools.shows_own_data):
            found[tr("Agreed sites")] = tr(
                "All. The agent may give text to any site, as chosen in Settings, under Questions."
            )
        found |= {name: one_line(", ".join(entries), 200) for name, entries in lists.items() if entries}
    if preview and preview.accessibility_is_on is False:
        found[tr("Accessibility")] = _SWITCHES_ON
    return found


def own_windows(config: SessionConfig, preview: Preview) -> str:
    """The apps in which a connected agent itself runs."""
    windows = (layer.window for layer in preview.layers if layer.window.pid in config.client_processes)
    return one_line(", ".join(dict.fromkeys(window.display_name for window in windows)))


def system_asks_next(config: SessionConfig) -> str:
    return _SYSTEM_ASKS if previews.weaknesses() and not config.is_virtual else ""


def ways_to_stop(config: SessionConfig) -> dict[str, str]:
    others = tr("You can also use the tray icon, lock the screen, or run “handrail stop”.")
    if config.is_virtual:
        return {
            tr("To pause"): tr(
                "Press Pause or Take control in the desktop's window. Your own mouse and keys do not pause it."
            ),
            tr("To stop"): tr("Press {hotkey}, or click Stop in that window. {others}").format(
                hotkey=spell(config.hotkey), others=others
            ),
        }
    resumes = (
        tr("{resume_after_s:g} s after you let go").format(resume_after_s=config.resume_after_s)
        if config.resume_after_s
        else tr("when you press Resume")
    )
    return {
        tr("To pause"): tr("Move the mouse or press a key. The agent goes on {resumes}.").format(resumes=resumes),
        tr("To stop"): tr("Press {hotkey}, push the pointer into {corners}, or click Stop. {others}").format(
            hotkey=spell(config.hotkey), corners=wording.corners(config.corners), others=others
        ),
    }


def _virtual_screen(config: SessionConfig) -> str:
    folders = tr("only the shared folders") if config.tools.shared_folders else tr("none, since no folder is shared")
    return _SANDBOX.format(folders=folders) if config.is_sandboxed else _NO_SANDBOX


def _agent(config: SessionConfig) -> dict[str, str]:
    if config.client:
        named = tr(
            "A program that calls itself “{name}”. Handrail does not see what it costs, so cost limits do not apply."
        )
        unnamed = tr("A program without a name. Handrail does not see what it costs, so cost limits do not apply.")
        return {
            tr("Agent"): unnamed if config.client.name == UNNAMED else named.format(name=config.client.name),
            tr("Screenshots"): tr(
                "Go to that program, which decides where they go next, and into the log on this computer."
            ),
        }
    if config.model:
        return model_facts(config)
    return {
        tr("Agent"): tr("A built-in script, not an AI. It can only use a practice form."),
        tr("Screenshots"): tr("Stay in the log on this computer. Nothing is sent anywhere."),
    }
