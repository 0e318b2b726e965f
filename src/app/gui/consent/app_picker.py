"""A tick for each app on the monitor."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import label, set_tab_order
from safety.policy.scope import Scope
from safety.text import one_line
from safety.view.previews import AppWindow, Preview

_NO_APP = tr("(no app)")  # an empty list would allow them all


class AppPicker(QWidget):
    """Lets the person choose which apps the agent may see."""

    changed = Signal()

    def __init__(self, preview: Preview, scope: Scope) -> None:
        super().__init__()
        self._proposed = scope
        self._others = QCheckBox(tr("Any app that opens later"))
        self._others.setChecked(not scope.allowed_apps)
        self._boxes: dict[str, QCheckBox] = {}
        self._private: set[str] = set()
        self._shown_as_proposed: list[str] = []
        self._shown_with_owner: set[str] = set()  # such as a file chooser, whose tick must not allow its whole program
        self._lines = QVBoxLayout()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(label(tr("Apps"), "subheading"))
        layout.addWidget(label(tr("An app without a tick is blacked out, and the agent cannot use it."), "muted"))
        layout.addLayout(self._lines)
        self._add_apps([*preview.app_windows, *preview.apps], scope)  # panels and the like come last
        layout.addWidget(self._others)
        self._connect(self._others)

    def add_new_apps(self, preview: Preview) -> None:
        """Lists the apps that have opened since. Each gets a tick only if the choices so far would show it anyway."""
        known = set(self._boxes)
        self._add_apps(preview.app_windows, self.scope())
        if not self._others.isChecked():
            self._shown_with_owner |= {app for app, box in self._boxes.items() if app not in known and box.isChecked()}
        set_tab_order(*self._boxes.values(), self._others)

    def scope(self) -> Scope:
        proposed = self._proposed
        ticked = [app for app, box in self._boxes.items() if box.isChecked()]
        allowed: tuple[str, ...] = ()
        if self._others.isChecked():
            hidden = [app for app in self._boxes if app not in ticked]
        else:
            added = [app for app in ticked if not proposed.allowed_apps or app not in self._shown_as_proposed]
            added = [app for app in added if app not in self._shown_with_owner]
            allowed = (*proposed.allowed_apps, *added) or (_NO_APP,)
            hidden = [app for app in self._shown_as_proposed if app not in ticked]
        return replace(proposed, allowed_apps=allowed, private_apps=(*proposed.private_apps, *hidden))

    def _add_apps(self, windows: list[AppWindow], chosen: Scope) -> None:
        for window in windows:
            if window.app not in self._boxes and window.app not in self._private:
                self._add_box(window, is_ticked=not chosen.hides(window))

    def _add_box(self, window: AppWindow, *, is_ticked: bool) -> None:
        is_private = self._proposed.is_private(window)
        is_blocked = self._proposed.is_blocked(window)
        remark = tr(" (private)") if is_private else tr(" (blocked: seen, but not used)") * is_blocked
        name = one_line(window.display_name, 30)
        box = QCheckBox((name[:1].upper() + name[1:]).replace("&", "&&") + remark)
        box.setChecked(is_ticked)
        box.setEnabled(not is_private)
        self._lines.addWidget(box)
        if is_private:
            self._private.add(window.app)
            return
        self._boxes[window.app] = box
        self._connect(box)
        if not self._proposed.hides(window):
            self._shown_as_proposed.append(window.app)

    def _connect(self, box: QCheckBox) -> None:
        # A click ticks it. Were it in focus, a stray space could unhide an app.
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.toggled.connect(self.changed)
