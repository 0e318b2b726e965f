"""Asks the person to press the stop hotkey once, and helps them bind it where the desktop has not."""

import os
import shlex

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLineEdit

from app.config import paths
from app.gui.common import screens
from app.gui.common.prompt_window import PromptWindow
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from safety.actions.keys import spell
from safety.session.config import SessionConfig

TITLE = tr("Try the stop hotkey")
_WIDTH_CHARACTERS = 72
_WHY = tr("On Wayland the desktop has to pass the hotkey on to Handrail. No session starts until that is seen to work.")
_BOUND = tr("If nothing happens, look under Apps, Handrail, Global Shortcuts in your desktop's settings.")
_UNBOUND = tr(
    "Your desktop has not given Handrail the hotkey. Add it once as a custom shortcut in your "
    "keyboard settings, with the command below. Then click this window, and press it."
)


class StopTrialDialog(PromptWindow):
    """Waits for the person to press the stop hotkey, before a session on Wayland."""

    def __init__(self, config: SessionConfig, *, is_bound: bool) -> None:
        super().__init__(TITLE, screens.place_for(config), _WIDTH_CHARACTERS)
        # Then `handrail stop` came from a shortcut, not from a terminal. Any thread may read it.
        self.has_keyboard = False
        cancel = button(tr("Cancel"))
        cancel.clicked.connect(self.reject)
        self.body.addWidget(label(tr("Press {hotkey} now").format(hotkey=spell(config.hotkey)), "title"))
        self.body.addWidget(label(_WHY))
        self.body.addWidget(label(_BOUND, "muted") if is_bound else label(_UNBOUND))
        if not is_bound:
            self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, False)  # the settings must be in reach
            command = QLineEdit(_stop_command(), readOnly=True)
            command.setAccessibleName(tr("The command that stops the agent"))
            command.setCursorPosition(0)
            self.body.addWidget(command)
        self.footer.addLayout(row(None, cancel))
        self.place()

    def changeEvent(self, event: QEvent) -> None:
        self.has_keyboard = self.isActiveWindow()
        super().changeEvent(event)


def _stop_command() -> str:
    """The whole command for a desktop's shortcut, which has neither this PATH nor this environment."""
    home = ("env", f"HANDRAIL_HOME={paths.settings_file().parent}") if os.environ.get("HANDRAIL_HOME") else ()
    return shlex.join([*home, str(paths.program()), "stop"])
