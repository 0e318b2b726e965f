"""Which site gets what from an input in a browser: by typing, pasting, dropping, uploading or an address."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from safety import actions
from safety.actions import InputAction, KeyboardAction
from safety.actions.keys import ENTER_KEYS
from safety.desktop.elements import Element
from safety.desktop.program_kinds import is_kind
from safety.policy.agreed_sites import GivenText, Way
from safety.policy.chords import is_paste_chord, keys_of
from safety.policy.keyboard import characters_of, is_for_passwords, keyboard_concerns
from safety.policy.pointer import pointer_concerns
from safety.policy.pressing import is_upload_dialog
from safety.policy.site_names import UNKNOWN_SITE, is_start_page, listed, site_of_page, site_of_typed
from safety.policy.target import Spot, Target

_KEY_MARK = re.compile("⟨.*?⟩")  # stands for a key such as Left in the record of what was typed
_NEW_TAB_BUTTON = re.compile(r"new.?tab", re.IGNORECASE)


@dataclass(frozen=True)
class AddressBar:
    """What an address bar holds and will keep when text is entered, and whether that text goes to the end."""

    kept: str | None = ""  # None where it cannot be read
    is_caret_at_end: bool = True

    def lines_with(self, text: str) -> tuple[str, ...]:
        """The lines that may result. Where the caret is not known, the text may come first, or replace the rest."""
        if self.kept is None:
            return ()
        return (self.kept + text,) if self.is_caret_at_end else (self.kept + text, text + self.kept, text)


def is_web(spot: Spot) -> bool:
    return is_kind(spot.window, "browser") or (spot.reading.address or "").startswith("http")


def is_address_bar(spot: Spot) -> bool:
    """Any field of the browser's own is taken for one, unless it is known to be something else."""
    if spot.unreadable or not is_kind(spot.window, "browser") or _is_file_dialog(spot) or is_for_passwords(spot):
        return False
    if spot.reading.in_page:
        return is_start_page(spot.reading.address) and not spot.reading.frames
    return spot.element.role == "text_field" and not _is_find_bar(spot.element) and not _is_pages_prompt(spot)


def site_at(spot: Spot) -> str | None:
    """The site that gets what is entered at a spot that is no address bar. None if no site does."""
    if not is_web(spot) or _is_file_dialog(spot) or spot.is_on_frame:
        return None
    if spot.unreadable:
        return UNKNOWN_SITE
    if spot.reading.in_page or _is_pages_prompt(spot) or is_for_passwords(spot):
        return site_of_page(spot.reading.address, spot.reading.frames)
    return None


def typed_text(action: InputAction, target: Target) -> str:
    """The characters of this part, and of the parts after it that are bound for the same field."""
    if isinstance(action, actions.Type):
        return re.split("[\t\n]", action.text + target.upcoming)[0]
    return characters_of(action, keys_of(action)) if isinstance(action, actions.Key | actions.HoldKey) else ""


def paste_source(action: InputAction, target: Target) -> Literal["clipboard", "selection"] | None:
    """What the input would paste, if anything."""
    spot = target.spot
    if isinstance(action, KeyboardAction):
        chords = keys_of(action)
        is_pressing = any(chord[-1] in (*ENTER_KEYS, " ") for chord in chords)
        pressed = (spot.element if is_pressing else None, spot.reading.triggered, *target.also_triggered)
        is_pasting = any(map(is_paste_chord, chords)) or any(_is_paste_item(one, spot) for one in pressed if one)
        return "clipboard" if is_pasting else None
    if isinstance(action, actions.Move | actions.Scroll):
        return None
    if any(_is_paste_item(one.element, one) for one in target.under_pointer):
        return "clipboard"
    is_middle_click = isinstance(action, actions.Click) and action.button == "middle"
    return "selection" if is_middle_click and spot.element.role not in ("link", "tab") and not spot.in_menu else None


def opens_pasted_text(spot: Spot) -> bool:
    """Whether a middle click here opens the selected text as an address."""
    is_own_button = spot.element.role == "button" and is_kind(spot.window, "browser") and not spot.reading.in_page
    return is_own_button and bool(_NEW_TAB_BUTTON.search(f"{spot.element.name} {spot.element.hints}"))


def given_in_page(text: str, target: Target) -> tuple[GivenText, ...]:
    """For typing outside the address bar. A page hears keys outside its fields too."""
    spot = target.spot
    if not text.strip() or not (site := site_at(spot)):
        return ()
    # A page cannot be told from an address bar where nothing can be read.
    is_unreadable = spot.unreadable is not None
    before = _KEY_MARK.sub("", target.typed) if spot.takes_text or is_unreadable else ""
    whole = re.split("[\t\n]", before)[-1] + text
    given = GivenText(site, "typed", text, whole, may_be_address=is_unreadable, is_secret=is_for_passwords(spot))
    # A browser's dialog may be a page's prompt, but also the one that edits a bookmark.
    is_bookmark = _is_pages_prompt(spot) and not is_unreadable and "://" in whole
    return (given, *given_as_address(whole, "typed", AddressBar())) if is_bookmark else (given,)


def given_as_address(text: str | None, way: Way, bar: AddressBar) -> tuple[GivenText, ...]:
    """For text that enters the address bar. The whole line decides, since any later character can change the host."""
    lines = () if text is None else bar.lines_with(re.sub("[\r\n]", "", text))
    if not lines:
        return (GivenText(UNKNOWN_SITE, way, text),)
    sites = {line: site_of_typed(line) for line in lines}
    return tuple(GivenText(site, way, text, line, may_be_address=True) for line, site in sites.items() if site)


def given_by_drop(action: InputAction, target: Target) -> tuple[GivenText, ...]:
    """A drag within one site gives it nothing new. A held button can be let go anywhere, so its moves count."""
    if isinstance(action, actions.Drag):
        origin = target.spot
    elif isinstance(action, actions.MouseUp | actions.Move) and target.drag_from:
        origin = target.drag_from
    else:
        return ()
    place = target.under_pointer[-1]
    if origin.is_on_frame or (origin.element.role == "tab" and not origin.reading.in_page):
        return ()
    site = site_at(place)
    is_same_window = origin.window.id == place.window.id
    if is_address_bar(place) or (place.element.role == "tab" and not place.reading.in_page and is_web(place)):
        # The browser opens what is dropped there, or searches for it.
        site = None if is_same_window and is_address_bar(origin) else UNKNOWN_SITE
    elif site == site_at(origin) and (is_same_window or site != UNKNOWN_SITE):
        site = None
    return (GivenText(site, "dropped"),) if site else ()


def is_uploading(action: InputAction, target: Target) -> bool:
    """Whether the input chooses a file in a browser's dialog."""
    if not (is_kind(target.spot.window, "browser") and is_upload_dialog(target.spot)):
        return False
    concerns = (
        keyboard_concerns(action, target) if isinstance(action, KeyboardAction) else pointer_concerns(action, target)
    )
    return any(concern.kind == "upload" for concern in concerns)


def as_secret(given: tuple[GivenText, ...]) -> tuple[GivenText, ...]:
    return tuple(replace(one, is_secret=True) for one in given)


def _is_file_dialog(spot: Spot) -> bool:
    """A page chooses its window's title, so that alone is not enough."""
    is_window_of_its_own = not (spot.reading.in_page or spot.reading.address or spot.unreadable)
    return spot.reading.in_file_chooser or (is_window_of_its_own and is_upload_dialog(spot))


def _is_find_bar(field: Element) -> bool:
    return "findbar" in field.hints or field.name.casefold().rstrip("….") in listed("find_bar_names")


def _is_pages_prompt(spot: Spot) -> bool:
    return spot.takes_text and bool(spot.reading.question) and not spot.reading.in_page


def _is_paste_item(control: Element, spot: Spot) -> bool:
    is_item = control.role == "menu_item" or spot.in_menu or spot.reading.is_from_pixels
    is_own_button = control.role == "button" and not spot.reading.in_page
    return (is_item or is_own_button) and any(word in control.name.casefold() for word in listed("paste_words"))
