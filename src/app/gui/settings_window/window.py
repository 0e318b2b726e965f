"""Shows the settings, names what is wrong with them, and saves what the person changed."""

import functools
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFrame, QVBoxLayout, QWidget

from agent.providers.models import default_model
from agent.providers.services import SERVICES
from app.config import autostart, paths
from app.config.api_keys import ApiKeys
from app.config.gateway_types import by_provider
from app.config.setting_faults import Fault, faults_in
from app.config.setting_secrets import secrets_in
from app.config.settings import INFO, Settings
from app.config.settings_file import read_file
from app.config.settings_writer import ChangedByHandError, InvalidSettingsError, save_changes
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, label, row
from app.gui.settings_window.agent_panel import AgentPanel
from app.gui.settings_window.form import SettingsForm, label_of
from app.gui.settings_window.notes import MemoryAndSkillsPanel
from app.gui.settings_window.prices import KINDS
from app.gui.settings_window.undo_page import StorePanel
from safety.errors import HandrailError
from safety.text import one_line

_MOST_FAULTS_SHOWN = 3
_NAMES = KINDS | {service.id: service.name for service in SERVICES.values()}  # of the keys within a setting
_WHEN = tr("Changes apply from the next session.")


class SettingsWindow(QDialog):
    """The settings dialog. It saves only the settings that the person changed."""

    saved = Signal(Settings)

    def __init__(self, parent: QWidget | None = None, keys: ApiKeys | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Handrail settings"))
        self._defaults = Settings().model_dump()
        self._in_file: dict[str, Any] = {}
        self._as_shown: dict[str, Any] = {}
        self._unknown_keys: set[str] = set()
        self._saving = BackgroundTask(self, self._on_not_saved)
        self._form = SettingsForm()
        self._problem = Notice("problem")
        self._form.add_below("provider", AgentPanel(self._form.editors, keys or ApiKeys()))
        self._form.add_below("tools", MemoryAndSkillsPanel())
        self._form.add_below("undo_gib", StorePanel())
        self._at_login = QCheckBox(tr("Start Handrail in the tray when I &log in"))
        self._at_login.setChecked(autostart.is_on())
        self._form.add_below("sound", self._at_login)
        self._problem.setAccessibleName(tr("Problem"))
        self._drop_unknown_keys = QCheckBox(tr("Remove from the file what is not a setting"))
        self._drop_unknown_keys.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._form, 1)
        layout.addWidget(self._footer())
        self.resize(QSize(900, 560).boundedTo(self.screen().availableSize()))
        self._form.setFocus()
        self._load()

    def _footer(self) -> QFrame:
        restore = button(tr("&Restore defaults"))
        cancel = button(tr("Cancel"))
        save = button(tr("&Save"), "primary")
        restore.clicked.connect(self._restore_defaults)
        cancel.clicked.connect(self.reject)
        save.clicked.connect(self._save)
        save.setDefault(True)
        self._note = label(_WHEN, "muted")
        buttons = row(restore, self._note, cancel, save)
        buttons.insertSpacing(1, 8)
        buttons.setStretch(2, 1)
        footer = QFrame()
        footer.setObjectName("footer")
        layout = QVBoxLayout(footer)
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSpacing(8)
        layout.addWidget(self._problem)
        layout.addWidget(self._drop_unknown_keys)
        layout.addLayout(buttons)
        return footer

    def _load(self) -> None:
        try:
            _, self._in_file = read_file()
        except HandrailError as error:
            self._problem.set_text(str(error))
        for key in self._form.editors:
            self._show_from_file(key)
        self._form.show_fields_in_use()
        if faults := faults_in(self._in_file):
            self._name_faults(
                tr("No session can start until this is fixed in {settings_file}:").format(
                    settings_file=paths.settings_file()
                ),
                faults,
            )

    def _show_from_file(self, key: str) -> None:
        editor = self._form.editors[key]
        default = default_model(self._form.editors["provider"].value()) if key == "model" else self._defaults[key]
        editor.show_value(by_provider(self._in_file).get(key, default))
        self._as_shown[key] = editor.value()

    def _restore_defaults(self) -> None:
        for key, editor in self._form.editors.items():
            editor.show_value(self._defaults[key])
        self._form.show_fields_in_use()
        self._note.setText(tr("All pages show the defaults. Once saved, they apply from the next session."))

    def _changes(self) -> dict[str, Any]:
        faulty = {fault.path[0] for fault in faults_in(self._in_file)}
        values = {key: editor.value() for key, editor in self._form.editors.items()}
        changes = {key: value for key, value in values.items() if value != self._as_shown[key] or key in faulty}
        if "provider" in changes:  # left out, the model would become the new provider's default
            changes["model"] = values["model"]
        return changes | dict.fromkeys(self._unknown_keys if self._drop_unknown_keys.isChecked() else ())

    def _save(self) -> None:
        changes = self._changes()
        save = functools.partial(save_changes, changes, self._in_file)
        if secrets_in(self._in_file) or secrets_in(self._in_file | changes):
            self.setEnabled(False)
            self._note.setText(tr("Waiting for the keyring…"))
            self._saving.start(save, self._on_saved)
            return
        try:
            settings = save()
        except (InvalidSettingsError, ChangedByHandError, HandrailError) as error:
            self._on_not_saved(error)
        else:
            self._on_saved(settings)

    def _on_saved(self, settings: Settings) -> None:
        try:
            autostart.turn(on=self._at_login.isChecked())
        except HandrailError as error:
            self._on_not_saved(error)
        else:
            self.saved.emit(settings)
            self.accept()

    def _on_not_saved(self, error: BaseException) -> None:
        self.setEnabled(True)
        self._note.setText(_WHEN)
        if isinstance(error, InvalidSettingsError):
            self._name_faults(tr("Nothing was saved."), error.faults)
        elif isinstance(error, ChangedByHandError):
            self._adopt_file_changes(error.values)
        elif isinstance(error, HandrailError):
            self._problem.set_text(str(error))
        else:
            raise error

    def _name_faults(self, lead: str, faults: list[Fault]) -> None:
        sentences = list(dict.fromkeys(f"{_name_of(fault)} {fault.complaint}" for fault in faults))
        if (left_out := len(sentences) - _MOST_FAULTS_SHOWN) > 0:
            sentences[_MOST_FAULTS_SHOWN:] = [tr("And {left_out} more.").format(left_out=left_out)]
        self._problem.set_text("\n".join([lead, *sentences]))
        # A misspelt key may be a safeguard, so it goes only once it has been named, and at the person's word.
        unknown_keys = {fault.path[0] for fault in faults[:_MOST_FAULTS_SHOWN]} - INFO.keys()
        if self._drop_unknown_keys.isChecked() and not unknown_keys <= self._unknown_keys:
            self._drop_unknown_keys.setChecked(False)
        self._unknown_keys |= unknown_keys
        self._drop_unknown_keys.setVisible(bool(self._unknown_keys))
        if faults[0].path[0] in INFO:
            self._form.go_to(faults[0].path[0])

    def _adopt_file_changes(self, by_hand: dict[str, Any]) -> None:
        self._in_file = {key: value for key, value in (self._in_file | by_hand).items() if value is not None}
        for key in filter(by_hand.__contains__, self._form.editors):
            self._show_from_file(key)
            if key == "provider":
                self._show_from_file("model")
            self._form.go_to(key)
        names = ", ".join(f"“{label_of(key)}”" if key in INFO else one_line(key, 60) for key in by_hand)
        self._problem.set_text(
            tr(
                "Nothing was saved: {names} changed in the file while this window was open. You now see what the "
                "file says. Check it, and save again."
            ).format(names=names)
        )


def _name_of(fault: Fault) -> str:
    key, *within = fault.path
    if key not in INFO:
        return fault.name
    return "“" + ": ".join([label_of(key), *(one_line(_NAMES.get(part, part), 60) for part in within if part)]) + "”"
