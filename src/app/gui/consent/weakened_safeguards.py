"""Which safeguards are weaker than in the last session, so that no change to them goes by unseen."""

import os
from collections.abc import Iterator
from typing import Any

from app.config.protected_folders import short_name, usual_folders
from app.config.settings import Settings
from app.gui.common.translation import tr
from safety.actions.keys import parse_chord, spell
from safety.changes.walk import is_inside
from safety.text import one_line

_HIGHER_IS_WEAKER = {
    "max_steps": tr("The step limit rose from {:g} to {:g}."),
    "max_minutes": tr("The time limit rose from {:g} to {:g} minutes."),
    "max_cost_usd": tr("The cost limit rose from ${:g} to ${:g}."),
    "daily_cost_usd": tr("The daily cost limit rose from ${:g} to ${:g}."),
}
_FEWER_IS_WEAKER = {
    "private_apps": tr("No longer blacked out: {}."),
    "blocked_apps": tr("No longer blocked: {}."),
    "blocked_sites": tr("No longer blocked: {}."),
}
_MORE_IS_WEAKER = {
    "tools": tr("New tools: {}."),
    "shared_folders": tr("Newly shared: {}."),
    "fetch_allow_hosts": tr("Private hosts that can be reached now: {}."),
}
_STRICTEST_FIRST = ("every", "deny", "ask", "off")
_LESS_STRICT = {
    "deny": tr("Handrail no longer asks before every click and key."),
    "ask": tr("Handrail now asks before paying, sending or deleting, and allows the rest."),
    "off": tr("Paying, sending and deleting now happen without a question."),
}


def weakened_safeguards(
    last: dict[str, Any] | None, now: dict[str, Any], app_names: dict[str, str] | None = None
) -> list[str]:
    """A sentence for each. `last` and `now` are consent records; before the first, the defaults stand for `last`.

    `app_names` has the display names of the apps that the records name otherwise.
    """
    last = Settings().model_dump() | (last or {})
    found = [text.format(last[key], now[key]) for key, text in _HIGHER_IS_WEAKER.items() if now[key] > last[key]]
    if now["model"]:  # the practice script can use only its own form
        found += _wider_reach(last, now, app_names or {})
    if (last["corners"], now["corners"]) == ("any", "top-left"):
        found.append(tr("Only the top-left corner stops the agent now."))
    if now["resume_after_s"] and not 0 < last["resume_after_s"] <= now["resume_after_s"]:
        before = (
            tr("after {resume_after_s:g} s").format(resume_after_s=last["resume_after_s"])
            if last["resume_after_s"]
            else tr("when you press Resume")
        )
        found.append(
            tr("The agent resumes after {resume_after_s:g} s, not {before}.").format(
                resume_after_s=now["resume_after_s"], before=before
            )
        )
    if (old := parse_chord(last["hotkey"])) != (new := parse_chord(now["hotkey"])):
        found.append(tr("The stop hotkey is now {new}, not {old}.").format(new=spell(new), old=spell(old)))
    if now["host"] and last.get("host") not in (None, now["host"]):
        found.append(
            tr("Screenshots now go to {host}, not to {last_host}.").format(host=now["host"], last_host=last["host"])
        )
    return found


def _wider_reach(last: dict[str, Any], now: dict[str, Any], app_names: dict[str, str]) -> Iterator[str]:
    if last["confirm"] in _STRICTEST_FIRST[: _STRICTEST_FIRST.index(now["confirm"])]:
        yield _LESS_STRICT[now["confirm"]]
    for key, text in _FEWER_IS_WEAKER.items():
        if gone := _missing(last[key], now[key], app_names):
            yield text.format(gone)
    for key, thing in (("allowed_apps", "app"), ("allowed_sites", "site")):
        if last[key] and not now[key]:
            yield tr("Any {thing} is allowed now.").format(thing=thing)
        elif last[key] and (added := _missing(now[key], last[key], app_names)):
            yield tr("Newly allowed: {added}.").format(added=added)
    if unprotected := _unprotected_folders(last, now):
        yield tr("No longer protected, so changes there cannot be undone: {folders}.").format(folders=unprotected)
    folder_names = {folder: short_name(folder) for folder in now["shared_folders"]}
    for key, text in _MORE_IS_WEAKER.items():
        if added := _missing(now[key], last[key], folder_names):
            yield text.format(added)
    if last.get("sandbox") and now["desktop"] == "virtual" and not now["sandbox"]:
        yield tr("The virtual desktop has no sandbox now.")
    if last.get("command_sandbox") and now.get("command_sandbox") is False:
        yield tr("Commands have no sandbox now.")
    if last.get("reviewer") and not now.get("reviewer"):
        yield tr("No second model checks the agent now.")
    if (last["new_sites"], now["new_sites"]) == ("ask", "allow"):
        yield tr("Text may go to any site now.")
    if trusted := _missing(_trusted_sites(now), _trusted_sites(last)):
        yield tr("Newly trusted: {trusted}.").format(trusted=trusted)
    if now["price"] and now["price"] != last.get("price"):
        yield tr("Costs are counted at a price that you have set.")


def _unprotected_folders(last: dict[str, Any], now: dict[str, Any]) -> str:
    """A virtual desktop protects none, so a session on one neither raises this warning nor uses it up."""
    if now["desktop"] == "virtual":
        return ""
    before = usual_folders() if last.get("desktop") == "virtual" else last["protected_folders"]
    protected = [os.path.realpath(folder) for folder in now["protected_folders"]]
    gone = [
        short_name(folder)
        for folder in filter(os.path.isdir, before)
        if not any(is_inside(os.path.realpath(folder), one) for one in protected)
    ]
    return one_line(", ".join(gone), 120)


def _trusted_sites(consent: dict[str, Any]) -> list[str]:
    return [site for site, by in consent.get("agreed_sites", ()) if by == "trusted_sites"]


def _missing(entries: list[str], among: list[str], names: dict[str, str] | None = None) -> str:
    present = {entry.casefold() for entry in among}
    missing = ((names or {}).get(entry, entry) for entry in entries if entry.casefold() not in present)
    return one_line(", ".join(missing), 120)
