"""What a key chooses among radio buttons, or in a drop-down list that is closed."""

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import Kind, Relation, State
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import KIND, NAME

_STEPS = {"Down": 1, "Right": 1, "Up": -1, "Left": -1}
_GROUP_LEVELS = 4


def chosen_by(toplevel: Toplevel, line: list[ObjectRef], key: str) -> ObjectRef | None:
    kind = toplevel.tree.kind(line[0])
    if kind == Kind.RADIO_BUTTON and key in _STEPS and line[0] in (group := _radio_group(toplevel, line)):
        return group[(group.index(line[0]) + _STEPS[key]) % len(group)]
    return _option(toplevel, line[0], key) if kind == Kind.COMBO_BOX and toplevel.is_web(line) else None


def _radio_group(toplevel: Toplevel, line: list[ObjectRef]) -> list[ObjectRef]:
    tree = toplevel.tree
    if toplevel.is_browser and len(members := tree.related(line[0], Relation.MEMBER_OF)) > 1:
        return members
    for holder in line[1 : _GROUP_LEVELS + 1]:
        below = tree.search(holder, kinds=[Kind.RADIO_BUTTON]) if toplevel.is_browser else tree.children(holder)
        tree.load(below, KIND)
        if len(group := [node for node in below if tree.kind(node) == Kind.RADIO_BUTTON]) > 1:
            return group
    return []


def _option(toplevel: Toplevel, box: ObjectRef, key: str) -> ObjectRef | None:
    tree = toplevel.tree
    if not (key in (*_STEPS, "Home", "End") or (len(key) == 1 and key.isalnum())):
        return None
    if not (options := tree.search(box, kinds=[Kind.MENU_ITEM, Kind.LIST_ITEM])):
        return None
    if key in ("Home", "End"):
        return options[0 if key == "Home" else -1]
    selected = tree.search(box, [State.SELECTED], [Kind.MENU_ITEM, Kind.LIST_ITEM])
    now = options.index(selected[0]) if selected else 0
    if key in _STEPS:
        return options[now + _STEPS[key]] if 0 <= now + _STEPS[key] < len(options) else None
    tree.load(options, NAME)
    later = options[now + 1 :] + options[: now + 1]
    return next((option for option in later if tree.name(option).lower().startswith(key.lower())), None)
