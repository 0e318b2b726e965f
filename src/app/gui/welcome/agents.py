"""The three ways to get an agent, in plain words."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QVBoxLayout, QWidget

from agent.provider import Tokens
from agent.providers.models import cost_usd, default_model, known_models
from agent.providers.services import SERVICES
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.history import wording

# What the benchmark's session of 100 steps uses, with 200 tokens for each reply.
_HUNDRED_STEPS = Tokens(input=0, cache_write=100_000, cache_read=1_160_000, output=10_000)


class AgentStep(QWidget):
    """The welcome's last step: an API key, an MCP client or a local model."""

    key_requested = Signal(str)
    connect_requested = Signal()
    local_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._providers = QComboBox()
        self._about_key = label()
        self._providers.setAccessibleName(tr("Who gives you the key"))
        for service in SERVICES.values():
            if not service.is_local:
                self._providers.addItem(service.name, service.id)
        key = button(tr("&Enter a key…"))
        connect = button(tr("Sh&ow me how…"))
        local = button(tr("Use a &local model"))
        key.clicked.connect(lambda: self.key_requested.emit(self._providers.currentData()))
        connect.clicked.connect(self.connect_requested)
        local.clicked.connect(self.local_chosen)
        self._providers.currentIndexChanged.connect(self._describe_key)
        subscription = label(
            tr(
                "Claude Desktop, Claude Code, Codex, Cursor and others can work through Handrail, by a standard "
                "called MCP. You give them the task, Handrail supervises, and it needs no key."
            )
        )
        on_this_computer = label(
            tr(
                "Nothing leaves this computer, and it costs nothing. You need a program such as Ollama, a model "
                "that can see, and a strong computer. Expect more mistakes."
            )
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        layout.addWidget(label(tr("Who does the work?"), "title"))
        layout.addWidget(
            label(tr("Handrail supervises; the agent comes from elsewhere. You can change this at any time."), "muted")
        )
        layout.addWidget(_option_card(tr("Pay as you go, with an API key"), self._about_key, self._providers, key))
        layout.addWidget(_option_card(tr("An agent that you already pay for"), subscription, connect))
        layout.addWidget(_option_card(tr("A model on this computer"), on_this_computer, local))
        layout.addStretch()
        self._describe_key()

    def _describe_key(self) -> None:
        service = SERVICES[self._providers.currentData()]
        model = known_models()[default_model(service.id)]
        text = tr(
            "Create a key at {console}. It is billed apart from any chat subscription, and your screenshots "
            "go to {name}."
        ).format(console=service.console, name=service.name)
        if usd := cost_usd(model.model_copy(update={"long_prompt_tokens": None}), _HUNDRED_STEPS):
            text += " " + tr(
                "With {name}, a task of 100 clicks and looks costs roughly {usd}, and a short one much less. "
                "Handrail stops at your cost limit."
            ).format(name=model.name, usd=wording.cost(round(usd, 1)))
        self._about_key.setText(text)


def _option_card(title: str, text: QWidget, *actions: QWidget) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    layout = QVBoxLayout(frame)
    layout.setContentsMargins(16, 10, 12, 14)
    layout.addLayout(row(label(title, "heading", wrap=False), None, *actions))
    layout.addWidget(text)
    return frame
