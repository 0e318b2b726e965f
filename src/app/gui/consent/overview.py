"""The few lines of the consent dialog that everybody should read: who asks, and what they will see and reach."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from agent.mcp.known_clients import UNNAMED
from app.config.protected_folders import short_name
from app.gui.common.destination import destination
from app.gui.common.translation import tr
from app.gui.consent.facts import CONFIRM_MODES
from app.gui.consent.tool_facts import tool_uses
from app.history import wording
from safety.actions.keys import spell
from safety.session.config import SessionConfig
from safety.text import one_line
from safety.view.previews import Preview

_MOST_NAMES = 4
_LONGEST_NAME = 40
_AND = tr(" and ")


class Point(NamedTuple):
    """One line of the overview."""

    icon: str
    heading: str
    text: str


def question(config: SessionConfig) -> str:
    """The dialog's headline, which says who asks."""
    place = tr("a virtual desktop") if config.is_virtual else tr("this computer")
    return tr("Allow {agent} to use {place}?").format(agent=_agent(config), place=place)


def about_the_agent(config: SessionConfig) -> str:
    if not config.model:
        return tr("It is a built-in script, not an AI.")
    if not config.client:
        return ""
    if config.client.name == UNNAMED:
        return tr("It has not said what it is, and Handrail cannot check what it says of its task.")
    return tr("Handrail cannot check its name, or what it says of its task.")


def points(config: SessionConfig, preview: Preview | None) -> list[Point]:
    """`config` is the session as the person has chosen it so far."""
    if not config.model:
        return [
            Point(
                "topic_see", tr("It sees"), tr("The screen, for the log on this computer. Nothing is sent anywhere.")
            ),
            Point("topic_mouse", tr("It uses"), tr("The mouse and keyboard, and only in a practice form.")),
        ]
    return [
        Point("topic_see", tr("It sees"), f"{_seen(config, preview)}\n{_sent(config)}"),
        Point("topic_mouse", tr("It uses"), f"{_used(config)}\n{_sites(config)}".strip()),
        Point("topic_ask", tr("Questions"), CONFIRM_MODES[config.confirm]),
        Point("topic_undo", tr("Undo"), _undo(config)),
    ]


def how_to_stop(config: SessionConfig) -> Point:
    hotkey = spell(config.hotkey)
    heading = tr("To stop it, press {hotkey}").format(hotkey=hotkey)
    if config.is_virtual:
        return Point("topic_stop", heading, tr("Or click Stop in the virtual desktop's window."))
    text = tr("Or push the pointer into {corner}. To pause it, just move the mouse.")
    return Point("topic_stop", heading, text.format(corner=wording.corners(config.corners)))


def _agent(config: SessionConfig) -> str:
    if not config.model:
        return tr("the practice script")
    if not config.client:
        return one_line(wording.agent_name(config.model), _LONGEST_NAME)
    name = config.client.name
    return tr("an unnamed agent") if name == UNNAMED else f"“{one_line(name, _LONGEST_NAME)}”"


def _seen(config: SessionConfig, preview: Preview | None) -> str:
    if config.is_virtual:
        return tr("A desktop of its own, not your screen.")
    if not preview:
        return tr("Your screen.")
    shown = [one.display_name for one in preview.app_windows if not config.scope.hides(one)]
    if config.scope.allowed_apps:
        return tr("{apps}. Apps that you have not allowed are blacked out.").format(
            apps=_listed(shown) or tr("No open app")
        )
    return tr("{apps} and any app that opens.").format(apps=_listed(shown, last_gap=", ") or tr("Your desktop"))


def _sent(config: SessionConfig) -> str:
    where = tr("that agent") if config.client else destination(config.host, config.route)
    return one_line(tr("Screenshots and the apps' text go to {where}.").format(where=where))


def _used(config: SessionConfig) -> str:
    if config.is_virtual:
        parts = [tr("That desktop, with {programs}.").format(programs=_listed(config.apps))]
    else:
        parts = [tr("Your mouse and keyboard.")]
    if config.tools.groups:
        parts.append(tool_uses(config))
    if config.tools.shared_folders:
        parts.append(tr("You share {folders}.").format(folders=_listed(map(short_name, config.tools.shared_folders))))
    return " ".join(parts)


def _sites(config: SessionConfig) -> str:
    if config.new_sites == "allow" and (not config.is_virtual or config.tools.shows_own_data):
        return tr("It may type on any site.")
    if not config.asks_about_sites or config.confirm not in ("ask", "deny"):
        return ""
    in_browsers = (tr("the site in {app}").format(app=one.display_name) for one in config.unread_browsers)
    agreed = _listed([*(one.site for one in config.agreed_sites), *in_browsers])
    if config.confirm == "deny":
        return (
            tr("It may type on no site but {sites}.").format(sites=agreed) if agreed else tr("It may type on no site.")
        )
    if agreed:
        return tr("It may type on {sites}. Other sites need your permission.").format(sites=agreed)
    return tr("It needs your permission to type on a site.")


def _undo(config: SessionConfig) -> str:
    folders = _listed(map(short_name, filter(os.path.isdir, config.undo.folders))) if config.undo else ""
    if folders:
        return tr("Changes to files in {folders} can be undone.").format(folders=folders)
    return tr("No folder is protected, so nothing can be undone.")


def _listed(names: Iterable[str], last_gap: str = _AND) -> str:
    """Such as "A, B and C". A long name loses its middle, since the end of a site's says whose it is."""
    half = _LONGEST_NAME // 2
    whole = (one_line(name) for name in dict.fromkeys(names))
    shown = [name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}" for name in whole]
    if len(shown) > _MOST_NAMES:
        shown[_MOST_NAMES - 1 :] = [tr("{number} more").format(number=len(shown) - _MOST_NAMES + 1)]
    return last_gap.join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
