"""The system's permissions, each with the way to its place in the settings."""

from PySide6.QtWidgets import QGridLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, label
from safety.doctor.readiness import Permission


class PermissionList(QWidget):
    """A row for each permission, with a button while it is missing."""

    def __init__(self, permissions: list[Permission]) -> None:
        super().__init__()
        table = QGridLayout(self)
        table.setContentsMargins(0, 0, 0, 0)
        table.setVerticalSpacing(4)
        table.setColumnStretch(0, 1)
        self._rows = [(label(), button(tr("Open settings…"))) for _ in permissions]
        for line, (permission, (text, guide)) in enumerate(zip(permissions, self._rows, strict=True)):
            guide.setAccessibleName(tr("Open the settings for {name}").format(name=permission.name))
            guide.clicked.connect(permission.open_settings)
            table.addWidget(label(permission.name, "strong", wrap=False), 2 * line, 0)
            table.addWidget(guide, 2 * line, 1)
            table.addWidget(text, 2 * line + 1, 0, 1, 2)
        self.show_state(permissions)

    def show_state(self, permissions: list[Permission]) -> None:
        for permission, (text, guide) in zip(permissions, self._rows, strict=True):
            text.setText(permission.fault or tr("✓ Granted, {purpose}.").format(purpose=permission.purpose))
            guide.setHidden(not permission.fault)
