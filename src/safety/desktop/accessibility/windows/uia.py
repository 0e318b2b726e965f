"""Translates the properties of UI Automation's elements into MSAA's terms. It makes no call of its own."""

import locale
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import Any, Protocol

from safety.desktop.accessibility.windows.accessible import Accessible, Flag, Kind
from safety.geometry import Rect

_COLLAPSED_OR_EXPANDED = (0, 1)
_FORM_LANDMARK = 80001
_LANDMARKS = {80003: "navigation", 80004: "search"}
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
    50021: Kind.TOOL_BAR,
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


class Property(IntEnum):
    """UI Automation's property ids."""

    RUNTIME_ID = 30000
    BOUNDS = 30001
    CONTROL_TYPE = 30003
    NAME = 30005
    ACCELERATOR = 30006
    ACCESS_KEY = 30007
    AUTOMATION_ID = 30011
    CLASS_NAME = 30012
    HELP = 30013
    CULTURE = 30015
    IS_PASSWORD = 30019
    WINDOW = 30020
    HAS_VALUE = 30043
    VALUE = 30045
    IS_READ_ONLY = 30046
    EXPANSION = 30070
    IS_MODAL = 30077
    LEGACY_VALUE = 30093
    LEGACY_ROLE = 30095
    LEGACY_STATE = 30096
    LEGACY_DEFAULT_ACTION = 30100
    ARIA_ROLE = 30101
    ARIA_PROPERTIES = 30102
    LANDMARK_TYPE = 30157
    IS_DIALOG = 30174
    SELECTED_COUNT = 30172


class Step(IntEnum):
    """A step through the tree, by the place of its method in a tree walker's table."""

    PARENT = 3
    FIRST_CHILD = 4
    NEXT_SIBLING = 6


class UiaElement(Protocol):
    """An element of UI Automation. Each method asks the other program, and may raise OSError."""

    def get(self, property_id: Property) -> Any: ...

    def step(self, step: Step) -> "UiaElement | None": ...

    def is_top_level(self) -> bool: ...

    def is_multiline_edit(self) -> bool:
        """Whether it is a classic edit control with several lines, which only its window's style tells."""


class UiaAccessible:
    """An `Accessible` over an element of UI Automation."""

    def __init__(self, element: UiaElement) -> None:
        self._element = element
        self._get = element.get

    @cached_property
    def kind(self) -> Kind:
        kind = _KINDS.get(self._get(Property.CONTROL_TYPE), Kind.OTHER)
        if kind in (Kind.WINDOW, Kind.PANE, Kind.OTHER):
            is_dialog = (
                self._get(Property.IS_MODAL)
                or self._get(Property.LEGACY_ROLE) == Kind.DIALOG
                or self._get_newer(Property.IS_DIALOG)
            )
            return Kind.DIALOG if is_dialog or self._get(Property.ARIA_ROLE) in ("dialog", "alertdialog") else kind
        return kind

    @cached_property
    def flags(self) -> Flag:
        flags = Flag((self._get(Property.LEGACY_STATE) or 0) & sum(Flag))
        if self.kind in (Kind.FIELD, Kind.COMBO_BOX) and self._get(Property.IS_PASSWORD):
            flags |= Flag.PROTECTED
        if self.kind == Kind.MENU_ITEM and self._get(Property.EXPANSION) in _COLLAPSED_OR_EXPANDED:
            flags |= Flag.HAS_POPUP
        if self.kind == Kind.DOCUMENT and self._get(Property.HAS_VALUE) and self._get(Property.IS_READ_ONLY):
            flags |= Flag.READ_ONLY
        return flags

    @cached_property
    def name(self) -> str:
        return self._get(Property.NAME) or ""

    @property
    def description(self) -> str:
        return self._get(Property.HELP) or ""

    @property
    def automation_id(self) -> str:
        return self._get(Property.AUTOMATION_ID) or ""

    @property
    def default_action(self) -> str:
        return self._get(Property.LEGACY_DEFAULT_ACTION) or ""

    @property
    def is_form(self) -> bool:
        return bool(
            self._get(Property.ARIA_ROLE) == "form" or self._get_newer(Property.LANDMARK_TYPE) == _FORM_LANDMARK
        )

    @cached_property
    def web_role(self) -> str:
        return self._get(Property.ARIA_ROLE) or _LANDMARKS.get(self._get_newer(Property.LANDMARK_TYPE), "")

    @property
    def language(self) -> str:
        return locale.windows_locale.get(self._get(Property.CULTURE), "")

    @property
    def has_suggestions(self) -> bool:
        return bool(self._get(Property.HAS_VALUE) and "autocomplete=" in (self._get(Property.ARIA_PROPERTIES) or ""))

    @cached_property
    def rect(self) -> Rect | None:
        bounds = self._get(Property.BOUNDS)
        return Rect(*map(round, bounds)) if bounds and len(bounds) == 4 and bounds[2] > 0 else None

    @property
    def id(self) -> str:
        return ".".join(map(str, self._get(Property.RUNTIME_ID) or ()))

    @cached_property
    def class_name(self) -> str:
        return self._get(Property.CLASS_NAME) or ""

    @property
    def shortcuts(self) -> str:
        return ", ".join(filter(None, map(self._get, (Property.ACCESS_KEY, Property.ACCELERATOR))))

    @cached_property
    def value(self) -> str:
        return self._get(Property.VALUE) or self._get(Property.LEGACY_VALUE) or ""

    @property
    def is_multiline(self) -> bool:
        is_stated = self.kind == Kind.DOCUMENT or "multiline=true" in (self._get(Property.ARIA_PROPERTIES) or "")
        return is_stated or self._element.is_multiline_edit()

    @property
    def selected_count(self) -> int | None:
        return self._get_newer(Property.SELECTED_COUNT) or None  # 0 is also the answer of a list that does not count

    def parent(self) -> Accessible | None:
        """An owned window hangs below its owner, which is no part of what surrounds a control."""
        parent = None if self._element.is_top_level() else self._element.step(Step.PARENT)
        return UiaAccessible(parent) if parent else None

    def children(self) -> Iterator[Accessible]:
        child = self._element.step(Step.FIRST_CHILD)
        while child:
            yield UiaAccessible(child)
            child = child.step(Step.NEXT_SIBLING)

    def _get_newer(self, property_id: Property) -> Any:
        """For a property that early versions of Windows 10 lack."""
        try:
            return self._get(property_id)
        except OSError:
            return None
