"""Asks for the API key, tests it, and keeps it."""

import asyncio
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QVBoxLayout, QWidget

from agent.providers.endpoint import Endpoint
from agent.providers.process.client import list_models
from app.config.api_keys import MEMORY_HOURS, ApiKeys, looks_like_a_key
from app.config.settings_file import load_settings
from app.gui.common.destination import destination
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, label, row
from app.session.model_choice import endpoint_for
from app.session.request import SessionRequest
from safety.errors import HandrailError

_OPTIONAL = tr("Most local servers need no key. If yours was started with one, enter it here.")
_IN_MEMORY = tr("Handrail holds the key in memory only, until you quit and for {memory_hours} hours at most.").format(
    memory_hours=MEMORY_HOURS
)
_TEST = tr("Test and save")


class _TestResult(NamedTuple):
    problem: str = ""
    is_in_keyring: bool = False


class KeyDialog(QDialog):
    """Asks for the API key of the provider that a request would use."""

    def __init__(
        self, bridge: ThreadBridge, keys: ApiKeys, request: SessionRequest, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._keys = keys
        self._key: str | None = None
        self._said_memory_only = False
        self._field = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=tr("Paste the key here"))
        self._field.setAccessibleName(tr("API key"))
        self._field.setMinimumWidth(self.fontMetrics().averageCharWidth() * 66)
        self._keeping = label(tr("The key is kept in your system's keyring, never in a file."), "muted")
        self._problem = Notice("problem")
        self._memory_only = Notice("warning")
        self._save = button(_TEST, "primary")
        cancel = button(tr("Cancel"))
        self._save.setDefault(True)
        self._save.clicked.connect(self._on_save)
        cancel.clicked.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._introduce(request, layout)
        for part in (self._field, self._keeping, self._memory_only, self._problem):
            layout.addWidget(part)
        layout.addLayout(row(None, cancel, self._save))
        self._pending: list[Future[Any]] = [bridge.in_background(asyncio.to_thread(keys.has_keyring), self._on_keyring)]

    def take_key(self) -> str | None:
        """Returns the tested key, once. Nothing of it stays in the dialog."""
        key = self._key
        self._key = None
        self._field.setText("")
        return key

    def done(self, result: int) -> None:
        for work in self._pending:
            work.cancel()
        self._pending = []
        super().done(result)

    def _introduce(self, request: SessionRequest, layout: QVBoxLayout) -> None:
        try:
            self._endpoint = endpoint_for(request, load_settings(request.options))
        except HandrailError as error:
            self.setWindowTitle(tr("API key"))
            self._problem.set_text(str(error))
            self._save.setEnabled(False)
            return
        self.setWindowTitle(tr("{name} API key").format(name=self._endpoint.service.name))
        layout.addWidget(label(self.windowTitle(), "title"))
        layout.addWidget(label(_where_from(self._endpoint)))
        host = destination(self._endpoint.host, self._endpoint.route)
        layout.addWidget(label(tr("It is sent to {host}, and nowhere else.").format(host=host), "muted"))

    def _on_keyring(self, has_keyring: bool) -> None:
        if self._pending and not has_keyring:
            self._say_memory_only(tr("This computer has no keyring."))

    def _say_memory_only(self, why: str) -> None:
        self._said_memory_only = True
        self._keeping.hide()
        self._memory_only.set_text(f"{why} {_IN_MEMORY}")

    def _on_save(self) -> None:
        key = self._field.text().strip()
        if self._key:
            self.accept()
        elif not looks_like_a_key(key):
            self._problem.set_text(tr("That is not an API key. Paste the whole key, which has no spaces in it."))
        else:
            self._problem.set_text("")
            self._set_testing(True)
            self._pending.append(
                self._bridge.in_background(self._test(key), lambda tested: self._on_tested(key, tested))
            )

    async def _test(self, key: str) -> _TestResult:
        try:
            await list_models(replace(self._endpoint, key=key))
        except HandrailError as error:
            return _TestResult(str(error))
        return _TestResult(is_in_keyring=await asyncio.to_thread(self._keys.keep, self._endpoint.account, key))

    def _on_tested(self, key: str, tested: _TestResult) -> None:
        if not self._pending:
            return
        self._set_testing(False)
        if tested.problem:
            self._problem.set_text(tested.problem)
            self._field.selectAll()
            return
        self._key = key
        if tested.is_in_keyring or self._said_memory_only:
            self.accept()
        else:
            self._say_memory_only(tr("The key works, but the keyring did not take it."))
            self._field.setReadOnly(True)
            self._save.setText(tr("Continue"))

    def _set_testing(self, testing: bool) -> None:
        self._field.setReadOnly(testing)
        self._save.setEnabled(not testing)
        self._save.setText(tr("Testing…") if testing else _TEST)


def _where_from(endpoint: Endpoint) -> str:
    if endpoint.service.is_local:
        return _OPTIONAL
    words = tr("Create a key at {console}. Its use is billed apart from any chat subscription.")
    if endpoint.service.id == "gemini":
        words += " " + tr("Computer use has no free tier, so the key's project needs billing turned on.")
    if endpoint.is_gateway:
        words += " " + tr("If your gateway has keys of its own, enter one of those instead.")
    return words.format(console=endpoint.service.console)
