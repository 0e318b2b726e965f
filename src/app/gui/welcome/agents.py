"""The three ways to get an agent, in plain words."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from agent.provider import Tokens
from agent.providers.models import cost_usd, default_model, known_models
from agent.providers.services import SERVICES
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label
from app.gui.welcome.parts import step_layout, tile
from app.history import wording

# What the benchmark's session of 100 steps uses, with 200 tokens for each reply.
_HUNDRED_STEPS = Tokens(input=0, cache_write=100_000, cache_read=1_160_000, output=10_000)
_ABOUT_CONNECTING = tr(
    "Claude Desktop, Claude Code, Codex, Cursor and others can work through Handrail, by a standard called MCP.\n\n"
    "You give them the task as usual, and Handrail supervises. It needs no API key."
)
_ABOUT_LOCAL = tr(
    "The model runs on this computer, so your screenshots stay here.\n\n"
    "You need a program such as Ollama, a model that can see, and a strong computer. Expect more mistakes."
)


class AgentStep(QWidget):
    """The welcome's last step: an API key, an MCP client or a local model."""

    key_requested = Signal(str)
    connect_requested = Signal()
    local_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._providers = QComboBox()
        self._about_key = label(style="paragraph")
        self._providers.setAccessibleName(tr("Who gives you the key"))
        for service in SERVICES.values():
            if not service.is_local:
                self._providers.addItem(service.name, service.id)
        key = button(tr("&Enter a key…"))
        connect = button(tr("C&onnect it…"))
        local = button(tr("Use a &local model"))
        key.clicked.connect(lambda: self.key_requested.emit(self._providers.currentData()))
        connect.clicked.connect(self.connect_requested)
        local.clicked.connect(self.local_chosen)
        self._providers.currentIndexChanged.connect(self._describe_key)
        with_key = tile(
            "topic_key",
            tr("An API key"),
            label(tr("Pay as you go"), "muted"),
            self._about_key,
            actions=(self._providers, key),
        )
        connected = tile(
            "topic_plug",
            tr("An agent that you have"),
            label(tr("Part of your subscription"), "muted"),
            label(_ABOUT_CONNECTING, "paragraph"),
            actions=(connect,),
        )
        on_this_computer = tile(
            "topic_computer",
            tr("A local model"),
            label(tr("Free and private"), "muted"),
            label(_ABOUT_LOCAL, "paragraph"),
            actions=(local,),
        )
        choices = QHBoxLayout()
        for choice in (with_key, connected, on_this_computer):
            choices.addWidget(choice, 1)
        lead = tr("Handrail supervises, and the agent comes from elsewhere. You can change your choice at any time.")
        layout = step_layout(self, tr("Who does the work?"), lead)
        layout.addLayout(choices)
        layout.addWidget(label(tr("Not sure yet? Finish now, and choose later in the sidebar."), "lead"))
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
            text += "\n\n" + tr(
                "With {name}, a task of 100 steps costs roughly {usd}, and a short one much less. "
                "Handrail stops at your cost limit."
            ).format(name=model.name, usd=wording.cost(round(usd, 1)))
        self._about_key.setText(text)
