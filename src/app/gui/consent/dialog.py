"""The consent dialog. Only a deliberate click or Alt+A says yes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common import screens
from app.gui.common.prompt_window import PromptWindow
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, Passage, button, label, row
from app.gui.consent.app_picker import AppPicker
from app.gui.consent.facts import facts, ways_to_stop, weaker_here
from app.gui.consent.limits_editor import LimitsEditor
from app.gui.consent.model_facts import has_price
from app.gui.consent.weakened_safeguards import loosened
from safety.doctor import readiness
from safety.session.config import SessionConfig
from safety.view.previews import Preview

TITLE = tr("Allow the agent to control this computer?")
_WIDTH_CHARACTERS = 96
_WIDTH_WITH_PREVIEW = 140


class ConsentDialog(PromptWindow):
    def __init__(self, config: SessionConfig, glimpse: Preview | None, last_consent: dict[str, Any] | None) -> None:
        has_preview = bool(config.model and glimpse)
        super().__init__(TITLE, screens.place_for(config), _WIDTH_WITH_PREVIEW if has_preview else _WIDTH_CHARACTERS)
        self.allowed_terms: SessionConfig | None = None
        self._config = config
        self._last_consent = last_consent
        self._can_lock = bool(glimpse and glimpse.can_lock)
        self._limits = LimitsEditor(config.limits, with_cost=not config.client and has_price(config))
        self._apps = AppPicker(glimpse, config.scope) if glimpse and has_preview else None
        self._away = QCheckBox(tr("&I am stepping away"))
        self._away.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._loosened = Notice("warning")
        self._away_warning = Notice("warning")
        allow = self.yes_button(tr("&Allow"))
        decline = button(tr("Don't allow"))
        allow.clicked.connect(self._on_allow)
        decline.clicked.connect(self.reject)

        task = Passage(tr("Task"), most_lines=5, style="")
        task.say(config.task)
        left = QVBoxLayout()
        columns = QHBoxLayout()
        left.addLayout(_table({**facts(config, glimpse), tr("Limits"): self._limits, **ways_to_stop(config)}))
        left.addStretch()
        columns.setSpacing(24)
        columns.addLayout(left, 1)
        if self._apps:
            columns.addWidget(self._apps)
            self._apps.changed.connect(self._show_warnings)
        self.body.addWidget(label(TITLE, "title"))
        self.body.addWidget(task)
        self.body.addLayout(columns)
        # By the button, where no scrolling can hide them.
        self.footer.addWidget(untried := Notice("warning"))
        untried.say(readiness.UNTRIED if readiness.is_untried() else "")
        self.footer.addWidget(weaker := Notice("warning"))
        weaker.say(weaker_here(config))
        self.footer.addWidget(self._loosened)
        self.footer.addWidget(self._away_warning)
        hint = label(tr("Alt+A allows, Esc does not."), "muted", wrap=False)
        self.footer.addLayout(row(*([self._away] if has_preview else []), None, hint, decline, allow))
        self._limits.changed.connect(self._show_warnings)
        self._away.toggled.connect(self._show_warnings)
        self._show_warnings()
        self.place()

    def _chosen(self) -> SessionConfig:
        scope = self._apps.scope() if self._apps else self._config.scope
        return replace(self._config, limits=self._limits.limits(), scope=scope, is_away=self._away.isChecked())

    def _on_allow(self) -> None:
        if self.isVisible():  # Alt+A clicks after a short animation, which Esc can overtake
            self.allowed_terms = self._chosen()
            self.accept()

    def _show_warnings(self) -> None:
        changes = loosened(self._last_consent, self._chosen().as_record())
        since = tr("in your last session") if self._last_consent else tr("by default")
        self._loosened.say(
            "\n•  ".join([tr("Less strict than {since}:").format(since=since), *changes]) if changes else ""
        )
        ending = (
            tr("Handrail locks it at the end") if self._can_lock else tr("Handrail cannot lock this desktop at the end")
        )
        warning = tr(
            "The screen stays awake and unlocked while the agent works, so anyone here can use it. {ending}. "
            "A question waits until you are back."
        ).format(ending=ending)
        self._away_warning.say(warning if self._away.isChecked() else "")


def _table(entries: dict[str, str | QWidget]) -> QGridLayout:
    table = QGridLayout()
    table.setHorizontalSpacing(16)
    table.setVerticalSpacing(10)
    table.setColumnStretch(1, 1)
    for line, (name, value) in enumerate(entries.items()):
        table.addWidget(label(name, "strong", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        table.addWidget(label(value) if isinstance(value, str) else value, line, 1)
    return table
