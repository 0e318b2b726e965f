"""Reads the control in focus. A native program counts from its window's corner, so its places are of no use."""

from dataclasses import replace

from safety.actions.keys import Chord
from safety.desktop.accessibility.atspi.reader import AtspiReader
from safety.desktop.elements import Reading, Unreadable
from safety.desktop.protocols import Window


class WaylandReader(AtspiReader):
    """The AT-SPI reader, without the places that a native Wayland program gives."""

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        if not window.is_identified:
            return "nothing_exposed"
        reading = super().in_focus(window, chord)
        if window.is_placed or not isinstance(reading, Reading):
            return reading
        triggered = reading.triggered and replace(reading.triggered, rect=None)
        return replace(reading, element=replace(reading.element, rect=None), triggered=triggered)
