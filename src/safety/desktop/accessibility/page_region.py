"""The part of a web page that belongs to a control: its text, its heading and its other controls.

It grows outwards from the control, one container at a time. Only a fixed number of nodes is read, so the time does not
depend on the size of the page.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from safety.desktop.accessibility.node import CONTROLS, Node, Part, Role, State

_MOST_NODES = 110
_MOST_LEVELS = 14
_ENOUGH_CHARACTERS = 160
_INLINE = (Role.TEXT, Role.LINK, Role.IMAGE)
_NOT_ENTERED = (CONTROLS - {Role.LINK}) | {Role.PAGE, Role.DIALOG, Role.MENU, Role.MENU_BAR, Role.TAB_LIST}


@dataclass
class Region:
    """What has been read around a control."""

    text: str = ""  # a line for each block
    heading: str = ""
    controls: list[Node] = field(default_factory=list)  # the others, in the order of the page


def region_around(control: Node, form: Node | None) -> Region:
    """It takes in all of the form, and then more until it has a heading or enough text."""
    region = Region()
    walk = _Walk()
    branch = control
    is_submitted = form is not None
    is_whole = False  # from then on, only the heading is looked for
    for container in control.lineage[1 : _MOST_LEVELS + 1]:
        parts = container.parts(around=branch)
        before, after = _section(parts, branch, is_in_form=form is not None)
        if not is_whole:
            walk.read([*reversed(before), *after])
            earlier = walk.region_of(before)
            later = walk.region_of(after)
            # The same button again means a list of like things, and the others' text is not about this one.
            is_whole = any(_is_twin(other, control) for other in (*earlier.controls, *later.controls))
        if not is_whole:
            region = _joined(earlier, region, later, is_inline=branch is control or branch.role in _INLINE)
            if is_submitted and before and all(other.role is Role.BUTTON for other in region.controls):
                region.text = f"{_earlier_sections(parts[: parts.index(before[0])], walk)}\n{region.text}"
        elif before and isinstance(first := before[0], Node) and first.has(State.HEADING):
            region.heading = first.name
        form = None if container is form else form
        if container.role in (Role.PAGE, Role.DIALOG) or (region.heading and not form):
            break
        is_row = container.role is Role.ITEM and bool(region.text.strip())
        is_whole |= not form and (is_row or len(region.text) >= _ENOUGH_CHARACTERS)
        branch = container
    lines = (" ".join(line.split()) for line in region.text.split("\n"))
    region.text = "\n".join(filter(None, lines))
    return region


def _section(parts: Sequence[Part], branch: Node, *, is_in_form: bool) -> tuple[list[Part], list[Part]]:
    """The parts before the branch and after it. Outside a form they reach only from one heading to the next."""
    if branch not in parts:  # the page is changing
        return [], []
    place = parts.index(branch)
    nodes = [part for part in parts if isinstance(part, Node)]
    branch.tree.prefetch(nodes, "role")
    headings = [] if is_in_form else [parts.index(node) for node in nodes if node.has(State.HEADING)]
    start = max((index for index in headings if index < place), default=0)
    end = min((index for index in headings if index > place), default=len(parts))
    return list(parts[start:place]), list(parts[place + 1 : end])


def _earlier_sections(parts: Sequence[Part], walk: "_Walk") -> str:
    """A form without fields confirms all that stands above it, unless that has forms or controls of its own."""
    walk.read(parts[::-1])
    found = walk.region_of(parts)
    has_form = any(isinstance(part, Node) and part.has(State.FORM) for part in parts)
    return "" if found.controls or has_form else found.text


def _is_twin(other: Node, control: Node) -> bool:
    return other.role is control.role and bool(control.name) and other.name == control.name


def _joined(earlier: Region, inner: Region, later: Region, *, is_inline: bool) -> Region:
    gap = " " if is_inline else "\n"
    return Region(
        gap.join((earlier.text, inner.text, later.text)),
        inner.heading or earlier.heading,
        [*earlier.controls, *inner.controls, *later.controls],
    )


class _Walk:
    """Reads nodes a level at a time, until it has read as many as it may."""

    def __init__(self) -> None:
        self._parts_of: dict[Node, Sequence[Part]] = {}
        self._seen: set[Node] = set()

    def read(self, parts: Sequence[Part]) -> None:
        """The nearest come first, since the last ones may be left out."""
        while level := [part for part in parts if isinstance(part, Node)][: _MOST_NODES - len(self._seen)]:
            self._seen.update(level)
            tree = level[0].tree
            tree.prefetch(level, "role")
            entered = [node for node in level if node.role not in _NOT_ENTERED and not _is_separate(node)]
            tree.prefetch((node for node in level if node.role in CONTROLS), "name")
            tree.prefetch(entered, "parts")
            self._parts_of.update((node, node.parts()) for node in entered)
            parts = [part for node in entered for part in self._parts_of[node]]

    def region_of(self, parts: Sequence[Part]) -> Region:
        region = Region()
        for part in parts:
            if isinstance(part, str):
                region.text += part.replace("\n", " ")
            elif part in self._parts_of:
                inner = self.region_of(self._parts_of[part])
                region.text += inner.text if part.role in _INLINE else f"\n{inner.text}\n"
                own_heading = " ".join(inner.text.split()) if part.has(State.HEADING) else ""
                region.heading = own_heading or inner.heading or region.heading
                region.controls += inner.controls
            elif part in self._seen and part.role in CONTROLS:
                region.text += " "
                region.controls.append(part)
        return region


def _is_separate(node: Node) -> bool:
    """Another form, or a list of links, says nothing of this control."""
    return node.has(State.FORM) or node.has(State.NAVIGATION) or node.has(State.SEARCH)
