"""What a key chooses at once among radio buttons, or in a drop-down list that is closed."""

from collections.abc import Sequence

from safety.desktop.accessibility.node import Matches, Node, Role, State, is_letter

_STEPS = {"Down": 1, "Right": 1, "Up": -1, "Left": -1}
_GROUP_LEVELS = 4
_OPTIONS = frozenset({Role.MENU_ITEM, Role.ITEM})


def chosen_by(focus: Node, key: str) -> Node | None:
    if focus.role is Role.RADIO and key in _STEPS and focus in (group := _radio_group(focus)):
        return group[(group.index(focus) + _STEPS[key]) % len(group)]
    if focus.role is Role.COMBO_BOX and (key in (*_STEPS, "Home", "End") or is_letter((key,))):
        return _option(focus, key)
    return None


def _radio_group(radio: Node) -> Sequence[Node]:
    if len(radio.radio_group) > 1 and radio in radio.radio_group:
        return radio.radio_group
    siblings = radio.parent.children if radio.parent and not radio.tree.is_browser else ()
    radio.tree.prefetch(siblings, "role")
    if len(group := [node for node in siblings if node.role is Role.RADIO]) > 1:
        return group
    for container in radio.lineage[1 : _GROUP_LEVELS + 1]:
        if len(group := container.find({Role.RADIO}, None if radio.tree.is_browser else State.SHOWING).nodes) > 1:
            return group
    return ()


def _option(box: Node, key: str) -> Node | None:
    options, is_complete = box.find(_OPTIONS, None)
    if not options:
        return None
    selected = box.find(_OPTIONS, State.SELECTED).first()
    now = options.index(selected) if selected else 0
    if key == "Home" or (key == "End" and is_complete):
        return options[0 if key == "Home" else -1]
    if key in _STEPS:
        index = now + _STEPS[key]
        return Matches(options[index : index + 1], is_complete).first() if index >= 0 else None
    box.tree.prefetch(options, "name")
    # A letter goes round to the start only after the list's true end.
    later = options[now + 1 :] + (options[: now + 1] if is_complete else [])
    chosen = [option for option in later if key != "End" and option.name.lower().startswith(key.lower())]
    return Matches(chosen, is_complete).first()
