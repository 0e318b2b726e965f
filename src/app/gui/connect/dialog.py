"""Connects an MCP client in one click, disconnects it, or shows its config for copying."""

from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from app.connect.change import ConfigChange
from app.connect.clients import CLIENTS, Client
from app.connect.offered_config import copyable_config
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, label, row
from safety.errors import HandrailError
from safety.system import sandbox
from safety.system.platforms import HAS_VIRTUAL_DESKTOP
from safety.text import one_line

TITLE = tr("Connect an agent")
_WHY = tr(
    "An agent that you already use can work on this computer under Handrail's supervision. It needs "
    "no API key here, so this is also the way in with a subscription such as Claude or ChatGPT."
)
_AFTER_COPYING = tr(
    "Then restart that program, and ask it to use your screen. Handrail asks you before each session. "
    "This config has no hook, so a stop does not halt the agent's own tools, such as a shell."
)
_BEFORE_CONNECTING = tr(
    "The rest of each file stays as it is, and Handrail keeps a backup beside it. Handrail asks you before each "
    "session. It supervises only what the agent does through Handrail."
)


class ConnectDialog(QDialog):
    """“Connect an agent”: a choice of MCP client, whether it is connected, and the change to its config."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(TITLE)
        self._change: ConfigChange | None = None  # the one that is shown
        self._clients = QComboBox()
        self._clients.setAccessibleName(tr("Agent"))
        self._clients.addItems([*(client.name for client in CLIENTS.values()), tr("Another agent")])
        self._clients.setMinimumWidth(self.fontMetrics().averageCharWidth() * 26)
        self._state = label(style="strong", wrap=False)
        self._by_hand = QCheckBox(tr("Copy the config by &hand"))
        self._hook = QCheckBox(tr("A &stop also halts its own tools"))
        self._virtual = QCheckBox(tr("On a &virtual desktop, with the programs in Settings"))
        self._sandbox = QCheckBox(tr("In a sand&box"))
        self._problem = Notice("problem")
        self._heading = label(style="strong")
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._text.setAccessibleName(tr("Config"))
        self._text.setObjectName("code")
        self._text.setMinimumSize(self.fontMetrics().averageCharWidth() * 110, self.fontMetrics().lineSpacing() * 4)
        self._advice = label()
        self._connect = button(tr("&Connect"), "primary")
        self._disconnect = button(tr("&Disconnect"))
        self._copy = button(tr("&Copy"), "primary")
        self._lay_out()
        self._clients.currentIndexChanged.connect(self._show_client)
        self._virtual.clicked.connect(self._offer_sandbox)
        for box in (self._by_hand, self._hook, self._virtual, self._sandbox):
            box.clicked.connect(self._refresh)
        self._connect.clicked.connect(self._on_connect)
        self._disconnect.clicked.connect(self._on_disconnect)
        self._copy.clicked.connect(self._on_copy)
        self._show_client()

    def _lay_out(self) -> None:
        close = button(tr("Close"))
        close.clicked.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.addWidget(label(TITLE, "title"))
        layout.addWidget(label(_WHY))
        layout.addLayout(row(self._clients, self._state, None, self._by_hand))
        layout.addLayout(row(self._hook, *([self._virtual, self._sandbox] if HAS_VIRTUAL_DESKTOP else []), None))
        layout.addWidget(self._problem)
        layout.addWidget(self._heading)
        layout.addWidget(self._text, 1)
        layout.addWidget(self._advice)
        layout.addLayout(row(self._disconnect, None, close, self._connect, self._copy))
        self.resize(self.sizeHint().width(), self.fontMetrics().lineSpacing() * 40)

    @property
    def _client(self) -> Client | None:
        return [*CLIENTS.values(), None][self._clients.currentIndex()]

    def _show_client(self) -> None:
        """Sets the boxes to what the client's files hold."""
        found = self._read_change()
        is_connected = bool(found and found.was_connected)
        self._hook.setChecked(bool(found and found.had_hook) or not is_connected)
        self._virtual.setChecked(bool(found and found.was_virtual))
        self._sandbox.setChecked(bool(found and found.was_sandboxed))
        self._refresh()

    def _offer_sandbox(self) -> None:
        self._sandbox.setChecked(self._virtual.isChecked() and not sandbox.why_unavailable())

    @property
    def _desktop(self) -> dict[str, bool]:
        return {"is_virtual": self._virtual.isChecked(), "is_sandboxed": self._sandbox.isChecked()}

    def _read_change(self) -> ConfigChange | None:
        """The change that Connect would make. None for another client, and after a fault, which it shows."""
        self._problem.set_text("")
        if not self._client:
            return None
        try:
            change = ConfigChange(self._client)
            change.connect(with_hook=self._hook.isChecked(), **self._desktop)
        except HandrailError as error:
            self._problem.set_text(str(error))
            return None
        return change

    def _refresh(self) -> None:
        change = self._change = self._read_change()
        is_by_hand = change is None or self._by_hand.isChecked()
        self._state.setText("" if not change else tr("Connected") if change.was_connected else tr("Not connected"))
        self._sandbox.setEnabled(self._virtual.isChecked())
        self._by_hand.setVisible(change is not None)
        self._hook.setVisible(not is_by_hand and bool(self._client and self._client.hooks))
        self._connect.setVisible(not is_by_hand)
        self._disconnect.setVisible(not is_by_hand and bool(change and (change.was_connected or change.had_hook)))
        self._copy.setVisible(is_by_hand)
        if change and not is_by_hand:
            self._show_change(change)
        else:
            self._show_copyable_config()

    def _show_change(self, change: ConfigChange) -> None:
        self._connect.setText(tr("&Update") if change.was_connected else tr("&Connect"))
        self._connect.setEnabled(change.is_needed)
        self._text.setPlainText(change.describe())
        if change.is_needed:
            self._heading.setText(tr("Handrail's part of the config will change like this:"))
            self._advice.setText(_BEFORE_CONNECTING)
        else:
            self._heading.setText(tr("Handrail's part of the config, which Disconnect takes out:"))
            self._advice.setText("\n".join(f"• {one_line(step)}" for step in change.next_steps()))

    def _show_copyable_config(self) -> None:
        config = copyable_config(self._client, **self._desktop)
        self._heading.setText(one_line(config.where))
        self._text.setPlainText(config.text)
        self._advice.setText(_AFTER_COPYING)
        self._copy.setText(tr("&Copy"))

    def _on_connect(self) -> None:
        assert self._change
        try:
            self._change.save()
        except HandrailError as error:
            self._show_failure(error)
        else:
            self._refresh()

    def _on_disconnect(self) -> None:
        assert self._client
        try:
            change = ConfigChange(self._client)
            change.disconnect()
            change.save()
        except HandrailError as error:
            self._show_failure(error)
        else:
            self._show_client()
            self._state.setText(tr("Disconnected. Restart {client}.").format(client=self._client.name))

    def _show_failure(self, error: HandrailError) -> None:
        self._refresh()
        self._problem.set_text(str(error))

    def _on_copy(self) -> None:
        QApplication.clipboard().setText(self._text.toPlainText())
        self._copy.setText(tr("&Copied"))
