"""What the welcome's steps share: a heading, and a card with an icon."""

from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout, QWidget

from app.gui.common.widgets import icon_label, label, row

SPACING_PX = 14
_ICON_PX = 38


def step_layout(step: QWidget, title: str, lead: str) -> QVBoxLayout:
    """Gives a step a layout that begins with its title and a sentence."""
    layout = QVBoxLayout(step)
    layout.setContentsMargins(0, 14, 0, 0)
    layout.setSpacing(SPACING_PX)
    layout.addLayout(heading(title, lead))
    return layout


def heading(title: str, lead: str) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(4)
    layout.addWidget(label(title, "display"))
    layout.addWidget(label(lead, "lead"))
    return layout


def tile(icon: str, title: str, *texts: QLabel, actions: tuple[QWidget, ...] = ()) -> QFrame:
    """A card with an icon, a title, some paragraphs, and any controls at its foot."""
    frame = QFrame()
    frame.setObjectName("card")
    layout = QVBoxLayout(frame)
    layout.setContentsMargins(22, 22, 22, 22)
    layout.setSpacing(8)
    for part in (icon_label(icon, _ICON_PX), label(title, "heading"), *texts):
        layout.addWidget(part)
    layout.addStretch()
    if actions:
        layout.addSpacing(8)
        layout.addLayout(row(*actions, None))
    return frame
