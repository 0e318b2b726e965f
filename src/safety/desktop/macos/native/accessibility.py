"""The accessibility API."""

from collections.abc import Sequence
from typing import Any

from ApplicationServices import (
    AXUIElementCopyAttributeValue,
    AXUIElementCopyElementAtPosition,
    AXUIElementCopyMultipleAttributeValues,
    AXUIElementCreateApplication,
    AXUIElementCreateSystemWide,
    AXUIElementGetPid,
    AXUIElementGetTypeID,
    AXUIElementPerformAction,
    AXUIElementSetAttributeValue,
    AXUIElementSetMessagingTimeout,
    AXValueGetType,
    AXValueGetTypeID,
    AXValueGetValue,
    kAXErrorAPIDisabled,
    kAXErrorCannotComplete,
    kAXErrorInvalidUIElement,
    kAXValueTypeCFRange,
    kAXValueTypeCGPoint,
    kAXValueTypeCGSize,
)
from Foundation import NSURL, CFGetTypeID, NSArray

from safety.desktop.elements import NoAnswerError
from safety.desktop.macos.native.pool import pooled
from safety.desktop.macos.system import AxElement, NotTrustedError
from safety.geometry import Point


def _succeeded(error: int) -> bool:
    if error == kAXErrorAPIDisabled:
        raise NotTrustedError
    if error in (kAXErrorCannotComplete, kAXErrorInvalidUIElement):
        raise NoAnswerError
    return not error


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, NSURL):
        # Finder names a file by its id, which says nothing of its path.
        return str((value.filePathURL() or value).absoluteString())
    if isinstance(value, NSArray):
        return list(value)
    if CFGetTypeID(value) == AXUIElementGetTypeID():
        return value
    if CFGetTypeID(value) != AXValueGetTypeID():
        return None
    kind = AXValueGetType(value)
    pairs = (kAXValueTypeCGPoint, kAXValueTypeCGSize, kAXValueTypeCFRange)
    if kind not in pairs:  # among them the error that stands in for a missing attribute
        return None
    found, pair = AXValueGetValue(value, kind, None)
    return tuple(pair) if found else None


def root(pid: int | None) -> AxElement:
    node: AxElement = AXUIElementCreateSystemWide() if pid is None else AXUIElementCreateApplication(pid)
    return node


def pid_of(node: AxElement) -> int:
    error, pid = AXUIElementGetPid(node, None)
    return 0 if error else int(pid)


@pooled
def values(node: AxElement, names: Sequence[str], seconds: float) -> list[Any]:
    AXUIElementSetMessagingTimeout(node, seconds)
    if len(names) == 1:
        error, value = AXUIElementCopyAttributeValue(node, names[0], None)
        return [_plain(value) if _succeeded(error) else None]
    error, found = AXUIElementCopyMultipleAttributeValues(node, list(names), 0, None)
    return [_plain(value) for value in found] if _succeeded(error) else [None] * len(names)


@pooled
def at(root: AxElement, point: Point, seconds: float) -> AxElement | None:
    AXUIElementSetMessagingTimeout(root, seconds)
    error, node = AXUIElementCopyElementAtPosition(root, point.x, point.y, None)
    return node if _succeeded(error) else None


@pooled
def set(node: AxElement, name: str, value: bool, seconds: float) -> None:
    AXUIElementSetMessagingTimeout(node, seconds)
    _succeeded(AXUIElementSetAttributeValue(node, name, value))


@pooled
def perform(node: AxElement, action: str, seconds: float) -> None:
    AXUIElementSetMessagingTimeout(node, seconds)
    _succeeded(AXUIElementPerformAction(node, action))
