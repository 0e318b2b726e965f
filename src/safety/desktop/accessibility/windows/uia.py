"""Nodes from UI Automation."""

import sys
from collections.abc import Iterator
from ctypes import c_long, wintypes
from functools import cached_property
from typing import Any

assert sys.platform == "win32"

from safety.desktop.accessibility.windows.com import Interface
from safety.desktop.accessibility.windows.native_controls import is_multiline_edit
from safety.desktop.accessibility.windows.nodes import Kind, Node, State
from safety.geometry import Point, Rect
from safety.system.windows.api import user32

_CLASS = "e22ad333-b25f-460c-83d0-0581107395c9"
_INTERFACE = "34723aff-0c9d-49d0-9896-7ab52df8cd8a"  # IUIAutomation2
_FROM_POINT = 7
_FOCUSED = 8
_CONTROL_WALKER = 14
_PARENT = 3
_FIRST_CHILD = 4
_NEXT_SIBLING = 6
_PROPERTY = 11
_WITH_DEFAULT = 0

_RUNTIME_ID = 30000
_BOUNDS = 30001
_CONTROL_TYPE = 30003
_NAME = 30005
_ACCELERATOR = 30006
_ACCESS_KEY = 30007
_AUTOMATION_ID = 30011
_CLASS_NAME = 30012
_HELP = 30013
_IS_PASSWORD = 30019
_WINDOW = 30020
_HAS_VALUE = 30043
_VALUE = 30045
_IS_READ_ONLY = 30046
_EXPANSION = 30070
_IS_MODAL = 30077
_OLD_VALUE = 30093
_OLD_ROLE = 30095
_OLD_STATE = 30096
_ARIA_ROLE = 30101
_ARIA_PROPERTIES = 30102
_IS_DIALOG = 30174
_SELECTED_COUNT = 30172
_COLLAPSED_OR_EXPANDED = (0, 1)

_KINDS = {
    50000: Kind.BUTTON,
    50002: Kind.CHECKBOX,
    50003: Kind.COMBO_BOX,
    50004: Kind.FIELD,
    50005: Kind.LINK,
    50006: Kind.IMAGE,
    50007: Kind.LIST_ITEM,
    50008: Kind.LIST,
    50009: Kind.MENU,
    50010: Kind.MENU_BAR,
    50011: Kind.MENU_ITEM,
    50013: Kind.RADIO,
    50019: Kind.TAB,
    50020: Kind.LABEL,
    50023: Kind.TREE,
    50024: Kind.TREE_ITEM,
    50026: Kind.GROUP,
    50028: Kind.TABLE,
    50029: Kind.ROW,
    50030: Kind.DOCUMENT,
    50031: Kind.SPLIT_BUTTON,
    50032: Kind.WINDOW,
    50033: Kind.PANE,
    50036: Kind.TABLE,
    50037: Kind.TITLE_BAR,
    50025: Kind.OTHER,
}


class Automation:
    def __init__(self) -> None:
        self._automation = Interface.create(_CLASS, _INTERFACE)
        self._walker = self._automation.interface(_CONTROL_WALKER)

    def at(self, point: Point) -> Node | None:
        return self._node(self._automation.interface(_FROM_POINT, wintypes.POINT(*point)))

    def in_focus(self) -> Node | None:
        return self._node(self._automation.interface(_FOCUSED))

    def _node(self, element: Interface | None) -> Node | None:
        return _Node(element, self._walker) if element and self._walker else None


class _Node:
    def __init__(self, element: Interface, walker: Interface) -> None:
        self._element = element
        self._walker = walker

    @cached_property
    def kind(self) -> Kind:
        kind = _KINDS.get(self._get(_CONTROL_TYPE), Kind.OTHER)
        if kind in (Kind.WINDOW, Kind.PANE, Kind.OTHER):
            is_dialog = self._get(_IS_MODAL) or self._get(_OLD_ROLE) == Kind.DIALOG or self._has_dialog_flag()
            return Kind.DIALOG if is_dialog or self._get(_ARIA_ROLE) in ("dialog", "alertdialog") else kind
        # A web page's search field with suggestions is one of these, and takes text.
        return Kind.FIELD if kind == Kind.COMBO_BOX and self._is_editable() else kind

    @cached_property
    def state(self) -> State:
        state = State((self._get(_OLD_STATE) or 0) & sum(State))
        if self.kind == Kind.FIELD and self._get(_IS_PASSWORD):
            state |= State.PROTECTED
        if self.kind == Kind.MENU_ITEM and self._get(_EXPANSION) in _COLLAPSED_OR_EXPANDED:
            state |= State.HAS_POPUP
        if self.kind == Kind.DOCUMENT and self._get(_HAS_VALUE) and self._get(_IS_READ_ONLY):
            state |= State.READ_ONLY
        return state

    @cached_property
    def name(self) -> str:
        return self._get(_NAME) or ""

    @property
    def hints(self) -> str:
        return " ".join(filter(None, map(self._get, (_HELP, _AUTOMATION_ID))))

    @cached_property
    def rect(self) -> Rect | None:
        bounds = self._get(_BOUNDS)
        return Rect(*map(round, bounds)) if bounds and len(bounds) == 4 and bounds[2] > 0 else None

    @property
    def id(self) -> str:
        return ".".join(map(str, self._get(_RUNTIME_ID) or ()))

    @cached_property
    def class_name(self) -> str:
        return self._get(_CLASS_NAME) or ""

    @property
    def shortcuts(self) -> str:
        return ", ".join(filter(None, map(self._get, (_ACCESS_KEY, _ACCELERATOR))))

    @cached_property
    def value(self) -> str:
        return self._get(_VALUE) or self._get(_OLD_VALUE) or ""

    @property
    def is_multiline(self) -> bool:
        is_stated = self.kind == Kind.DOCUMENT or "multiline=true" in (self._get(_ARIA_PROPERTIES) or "")
        return is_stated or is_multiline_edit(self._get(_WINDOW))

    @property
    def selected_count(self) -> int | None:
        try:
            return self._get(_SELECTED_COUNT) or None  # 0 is also the answer of a list that does not count
        except OSError:  # before Windows 10 1709 there is no such property
            return None

    def parent(self) -> Node | None:
        """An owned window hangs below its owner, which is no part of what surrounds a control."""
        window = self._get(_WINDOW)
        if window and user32.GetAncestor(window, 1) in (user32.GetDesktopWindow(), None):
            return None
        return self._step(_PARENT)

    def children(self) -> Iterator[Node]:
        child = self._step(_FIRST_CHILD)
        while child:
            yield child
            child = child._step(_NEXT_SIBLING)

    def _step(self, slot: int) -> "_Node | None":
        element = self._walker.interface(slot, self._element.pointer)
        return _Node(element, self._walker) if element else None

    def _is_editable(self) -> bool:
        return bool(self._get(_HAS_VALUE) and "autocomplete=" in (self._get(_ARIA_PROPERTIES) or ""))

    def _has_dialog_flag(self) -> bool:
        try:
            return bool(self._get(_IS_DIALOG))
        except OSError:  # before Windows 10 1809 there is no such property
            return False

    def _get(self, property_id: int) -> Any:
        return self._element.variant(_PROPERTY, c_long(property_id), c_long(_WITH_DEFAULT))
