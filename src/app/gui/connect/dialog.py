"""Shows one client's config at a time, ready to copy."""

from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from app.config.client_configs import configs
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from safety.system.platforms import HAS_VIRTUAL_DESKTOP

TITLE = tr("Connect an agent")
_WHY = tr(
    "An agent that you already use can work on this computer under Handrail's supervision. It needs "
    "no API key here, so this is also the way in with a subscription such as Claude or ChatGPT."
)
_THEN = tr(
    "Then restart that program, and ask it to use your screen. Handrail asks you before each session."
    " It supervises only what the agent does through Handrail, not the agent's other tools."
)


class ConnectDialog(QDialog):
    """“Connect an agent”: a choice of MCP client, and its configuration."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(TITLE)
        self._client = QComboBox()
        self._virtual = QCheckBox(tr("On a &virtual desktop, with the programs in Settings"))
        self._client.setAccessibleName(tr("Agent"))
        self._client.addItems(list(configs(is_virtual=False)))
        self._client.setMinimumWidth(self.fontMetrics().averageCharWidth() * 26)
        self._where = label(style="strong")
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._text.setAccessibleName(tr("Config"))
        self._text.setObjectName("code")
        self._text.setMinimumSize(self.fontMetrics().averageCharWidth() * 96, self.fontMetrics().lineSpacing() * 15)
        self._copy = button("", "primary")
        close = button(tr("Close"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.addWidget(label(TITLE, "title"))
        layout.addWidget(label(_WHY))
        layout.addLayout(row(self._client, *([self._virtual] if HAS_VIRTUAL_DESKTOP else []), None))
        layout.addWidget(self._where)
        layout.addWidget(self._text, 1)
        layout.addWidget(label(_THEN, "muted"))
        layout.addLayout(row(None, close, self._copy))
        self._client.currentIndexChanged.connect(self._show_config)
        self._virtual.toggled.connect(self._show_config)
        self._copy.clicked.connect(self._on_copy)
        close.clicked.connect(self.reject)
        self._show_config()

    def _show_config(self) -> None:
        config = configs(is_virtual=self._virtual.isChecked())[self._client.currentText()]
        self._where.setText(config.where)
        self._text.setPlainText(config.text)
        self._copy.setText(tr("&Copy"))

    def _on_copy(self) -> None:
        QApplication.clipboard().setText(self._text.toPlainText())
        self._copy.setText(tr("&Copied"))
