"""Reads controls through Microsoft Active Accessibility, the older interface."""

import contextlib
import ctypes
import sys
from collections.abc import Iterator
from ctypes import byref, c_long, c_void_p, wintypes
from functools import cached_property

assert sys.platform == "win32"

from safety.desktop.accessibility.windows.accessible import MOST_CHILDREN, Accessible, Flag, Kind
from safety.desktop.accessibility.windows.com import Interface, Variant, guid
from safety.desktop.accessibility.windows.native_controls import is_multiline_edit
from safety.desktop.windows.inspector import foreground_thread, open_menu
from safety.desktop.windows.programs import class_of
from safety.geometry import Point, Rect
from safety.system.windows.api import library, user32

_ACCESSIBLE = "618736e0-3c3d-11cf-810c-00aa00389b71"
_PARENT = 7
_CHILD_COUNT = 8
_NAME = 10
_VALUE = 11
_DESCRIPTION = 12
_ROLE = 13
_STATE = 14
_SHORTCUT = 17
_FOCUS = 18
_DEFAULT_ACTION = 20
_LOCATION = 22
_ITSELF = 0
_CLIENT_OBJECT = -4
_PARENT_WINDOW = 1
_HRESULT = ctypes.HRESULT  # a failure raises OSError
_DEEPEST_FOCUS = 32
_UNSUPPORTED = (0x80004001, 0x80020003)  # E_NOTIMPL, DISP_E_MEMBERNOTFOUND

_oleacc = library(
    "oleacc",
    AccessibleObjectFromPoint=(_HRESULT, wintypes.POINT, c_void_p, c_void_p),
    AccessibleObjectFromWindow=(_HRESULT, wintypes.HWND, c_long, c_void_p, c_void_p),
    AccessibleChildren=(_HRESULT, c_void_p, c_long, c_long, c_void_p, c_void_p),
    WindowFromAccessibleObject=(c_long, c_void_p, c_void_p),
)


class ActiveAccessibility:
    """Finds controls through MSAA."""

    def at(self, point: Point) -> Accessible | None:
        found = c_void_p()
        child = Variant()
        _oleacc.AccessibleObjectFromPoint(wintypes.POINT(*point), byref(found), byref(child))
        return _MsaaAccessible(Interface(found.value), child.take() or _ITSELF) if found.value else None

    def in_focus(self) -> Accessible | None:
        if not (window := open_menu() or foreground_thread().focus):
            return None
        _oleacc.AccessibleObjectFromWindow(window, _CLIENT_OBJECT, guid(_ACCESSIBLE), byref(found := c_void_p()))
        node = _MsaaAccessible(Interface(found.value), _ITSELF) if found.value else None
        for _ in range(_DEEPEST_FOCUS):
            if not node or not (inner := node.focused_part()):
                break
            node = inner
        return node


@contextlib.contextmanager
def _if_supported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if (error.winerror or 0) & 0xFFFFFFFF not in _UNSUPPORTED:
            raise


class _MsaaAccessible:
    # MSAA tells none of these.
    automation_id = ""
    is_form = False
    web_role = ""
    language = ""
    has_suggestions = False
    selected_count = None

    def __init__(self, accessible: Interface, child: int) -> None:
        self._accessible = accessible
        self._child = child

    @cached_property
    def kind(self) -> Kind:
        return Kind(self._number(_ROLE, Kind.OTHER))

    @cached_property
    def flags(self) -> Flag:
        # A field whose state is unknown may be one for a password.
        return Flag(self._number(_STATE, Flag.PROTECTED if self.kind == Kind.FIELD else 0) & sum(Flag))

    @cached_property
    def name(self) -> str:
        return self._text(_NAME)

    @property
    def description(self) -> str:
        return self._text(_DESCRIPTION)

    @property
    def default_action(self) -> str:
        return self._text(_DEFAULT_ACTION)

    @cached_property
    def rect(self) -> Rect | None:
        numbers = [c_long() for _ in range(4)]
        with _if_supported():
            self._accessible.call(_LOCATION, *map(byref, numbers), Variant.of(self._child))
        return Rect(*(number.value for number in numbers)) if numbers[2].value > 0 else None

    @property
    def id(self) -> str:
        """There is none, so a control that has moved counts as another."""
        return f"{self._window}/{self._child}/{self.kind:d}/{self.rect and tuple(self.rect)}"

    @cached_property
    def class_name(self) -> str:
        """Only for a node that stands for a whole window. The rest of what it draws would have the same."""
        return class_of(self._window) if self.kind in (Kind.WINDOW, Kind.CLIENT, Kind.DIALOG) else ""

    @property
    def shortcuts(self) -> str:
        return self._text(_SHORTCUT)

    @cached_property
    def value(self) -> str:
        return self._text(_VALUE)

    @property
    def is_multiline(self) -> bool:
        return self.kind == Kind.DOCUMENT or is_multiline_edit(self._window)

    def parent(self) -> Accessible | None:
        if self._child != _ITSELF:
            return _MsaaAccessible(self._accessible, _ITSELF)
        if self.kind == Kind.WINDOW and user32.GetAncestor(self._window, _PARENT_WINDOW) == user32.GetDesktopWindow():
            return None
        with _if_supported():
            return self._node(self._accessible.interface(_PARENT))
        return None

    def children(self) -> Iterator[Accessible]:
        if self._child != _ITSELF:
            return
        count = c_long()
        obtained = c_long()
        with _if_supported():
            self._accessible.call(_CHILD_COUNT, byref(count))
        parts = (Variant * min(max(count.value, 0), MOST_CHILDREN))()
        if len(parts):
            _oleacc.AccessibleChildren(self._accessible.pointer, 0, len(parts), parts, byref(obtained))
        yield from filter(None, map(self._node, [part.take() for part in parts[: obtained.value]]))

    def focused_part(self) -> "_MsaaAccessible | None":
        with _if_supported():
            return self._node(self._accessible.variant(_FOCUS)) if self._child == _ITSELF else None
        return None

    @cached_property
    def _window(self) -> int | None:
        _oleacc.WindowFromAccessibleObject(self._accessible.pointer, byref(window := ctypes.c_void_p()))
        return window.value

    def _node(self, part: object) -> "_MsaaAccessible | None":
        if isinstance(part, Interface):
            accessible = part.query(_ACCESSIBLE)
            return _MsaaAccessible(accessible, _ITSELF) if accessible else None
        return _MsaaAccessible(self._accessible, part) if isinstance(part, int) and part != _ITSELF else None

    def _text(self, slot: int) -> str:
        with _if_supported():
            return self._accessible.text(slot, Variant.of(self._child))
        return ""

    def _number(self, slot: int, if_unknown: int) -> int:
        with _if_supported():
            if isinstance(number := self._accessible.variant(slot, Variant.of(self._child)), int):
                return number
        return if_unknown
