"""Tasks to start from: examples, recent ones and saved ones."""

import functools
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QWidget

from app.gui.common import saved_state
from app.gui.common.translation import tr
from app.gui.common.widgets import button, row
from safety.text import one_line

_EXAMPLES = (
    tr("Tell me what is on my screen. Do not click anything."),
    tr("In the open spreadsheet, sort the rows by date and total column C."),
    tr("In the open document, correct the spelling, and tell me what you changed."),
    tr("In my browser, find tomorrow's weather for my town."),
    tr("In the open folder, put the pictures into one folder for each year."),
)
_MOST_RECENT = 10


class TaskMenus(QWidget):
    """The Examples, Recent and Saved menus under the task's box, and the button that saves a task."""

    failed = Signal(str)

    def __init__(self, task: QPlainTextEdit) -> None:
        super().__init__()
        self.recent: list[str] = []
        self._task = task
        self._save = button("", "quiet")
        self._saved = [one for one in saved_state.load("saved_tasks", list[object]()) if isinstance(one, str)]
        menus = (
            self._menu(tr("E&xamples"), lambda: list(_EXAMPLES), ""),
            self._menu(
                tr("&Recent"), lambda: self.recent[:_MOST_RECENT], tr("None yet. Tasks that you run will be here.")
            ),
            self._menu(tr("Sa&ved"), lambda: self._saved, tr("None yet. Write a task, and press Save task.")),
        )
        self.setLayout(layout := row(*menus, None, self._save))
        layout.setContentsMargins(0, 0, 0, 0)
        self._save.clicked.connect(self._toggle_saved)
        task.textChanged.connect(self._update)
        self._update()

    def _menu(self, name: str, tasks: Callable[[], list[str]], when_empty: str) -> QPushButton:
        def fill() -> None:
            menu.clear()
            for task in tasks():
                text = one_line(" ".join(task[:1000].split()), 90).replace("&", "&&")
                menu.addAction(text, functools.partial(self._take, task))
            if menu.isEmpty():
                menu.addAction(when_empty).setEnabled(False)

        opener = button(name, "menu")
        opener.setMenu(menu := QMenu(opener))
        menu.aboutToShow.connect(fill)
        return opener

    def _take(self, task: str) -> None:
        self._task.selectAll()
        self._task.insertPlainText(task)  # so that Undo brings back what was there
        self._task.setFocus()

    @property
    def _text(self) -> str:
        return self._task.toPlainText().strip()

    def _toggle_saved(self) -> None:
        others = [task for task in self._saved if task != self._text]
        wanted = others if self._text in self._saved else [self._text, *others]
        if saved_state.save("saved_tasks", wanted):
            self._saved = wanted
        else:
            self.failed.emit(tr("The saved tasks cannot be written. Check that the disk has room."))
        self._update()

    def _update(self) -> None:
        self._save.setText(tr("Remove from saved") if self._text in self._saved else tr("Save task"))
        self._save.setEnabled(bool(self._text))
