"""The accessibility API."""

from collections.abc import Sequence
from typing import Any

import ApplicationServices
import Foundation

from safety.desktop.macos.native.pool import pooled
from safety.desktop.macos.system import NoAnswerError, Node, NotTrustedError
from safety.geometry import Point


def _succeeded(error: int) -> bool:
    if error == ApplicationServices.kAXErrorAPIDisabled:
        raise NotTrustedError
    if error in (ApplicationServices.kAXErrorCannotComplete, ApplicationServices.kAXErrorInvalidUIElement):
        raise NoAnswerError
    return not error


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Foundation.NSURL):
        return str(value.absoluteString())
    if isinstance(value, Foundation.NSArray):
        return list(value)
    if Foundation.CFGetTypeID(value) == ApplicationServices.AXUIElementGetTypeID():
        return value
    if Foundation.CFGetTypeID(value) != ApplicationServices.AXValueGetTypeID():
        return None
    kind = ApplicationServices.AXValueGetType(value)
    pairs = (
        ApplicationServices.kAXValueTypeCGPoint,
        ApplicationServices.kAXValueTypeCGSize,
        ApplicationServices.kAXValueTypeCFRange,
    )
    if kind not in pairs:  # among them the error that stands in for a missing attribute
        return None
    found, pair = ApplicationServices.AXValueGetValue(value, kind, None)
    return tuple(pair) if found else None


def root(pid: int | None) -> Node:
    node: Node = (
        ApplicationServices.AXUIElementCreateSystemWide()
        if pid is None
        else ApplicationServices.AXUIElementCreateApplication(pid)
    )
    return node


def pid_of(node: Node) -> int:
    error, pid = ApplicationServices.AXUIElementGetPid(node, None)
    return 0 if error else int(pid)


@pooled
def values(node: Node, names: Sequence[str], seconds: float) -> list[Any]:
    ApplicationServices.AXUIElementSetMessagingTimeout(node, seconds)
    if len(names) == 1:
        error, value = ApplicationServices.AXUIElementCopyAttributeValue(node, names[0], None)
        return [_plain(value) if _succeeded(error) else None]
    error, found = ApplicationServices.AXUIElementCopyMultipleAttributeValues(node, list(names), 0, None)
    return [_plain(value) for value in found] if _succeeded(error) else [None] * len(names)


@pooled
def at(root: Node, point: Point, seconds: float) -> Node | None:
    ApplicationServices.AXUIElementSetMessagingTimeout(root, seconds)
    error, node = ApplicationServices.AXUIElementCopyElementAtPosition(root, point.x, point.y, None)
    return node if _succeeded(error) else None


@pooled
def set(node: Node, name: str, value: bool, seconds: float) -> None:
    ApplicationServices.AXUIElementSetMessagingTimeout(node, seconds)
    _succeeded(ApplicationServices.AXUIElementSetAttributeValue(node, name, value))


@pooled
def perform(node: Node, action: str, seconds: float) -> None:
    ApplicationServices.AXUIElementSetMessagingTimeout(node, seconds)
    _succeeded(ApplicationServices.AXUIElementPerformAction(node, action))
