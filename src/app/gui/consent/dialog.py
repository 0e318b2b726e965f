"""The consent dialog. Only a deliberate click or Alt+A says yes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common import screens
from app.gui.common.prompt_window import ANSWER_KEYS, PromptWindow
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, TextBlock, button, label, row
from app.gui.consent import overview
from app.gui.consent.app_picker import AppPicker
from app.gui.consent.cautions import cautions, weaker_here
from app.gui.consent.facts import facts, system_asks_next, ways_to_stop
from app.gui.consent.folder_picker import FolderPicker
from app.gui.consent.limits_editor import LimitsEditor
from app.gui.consent.model_facts import has_price
from app.gui.consent.point_list import PointList
from app.gui.consent.screen_picture import ScreenPicture
from app.gui.consent.site_picker import SitePicker
from app.gui.consent.unreadable_browsers import UnreadableBrowsers
from app.gui.consent.weakened_safeguards import weakened_safeguards
from safety.session.config import SessionConfig
from safety.view.previews import Preview

TITLE = tr("Allow the agent to control this computer?")
_WIDTH_CHARACTERS = 112
_WIDTH_WITH_PICKERS = 134


class ConsentDialog(PromptWindow):
    """Asks whether a session may start. After a yes, `allowed_config` holds what the person allowed.

    It opens with an overview. Details has the rest, and all that can be changed. Warnings are in sight in both.
    """

    def __init__(self, config: SessionConfig, preview: Preview | None, last_consent: dict[str, Any] | None) -> None:
        width = _WIDTH_WITH_PICKERS if config.model else _WIDTH_CHARACTERS
        super().__init__(TITLE, screens.place_for(config), width, is_during_session=False)
        self.allowed_config: SessionConfig | None = None
        self._config = config
        self._preview = preview
        self._last_consent = last_consent
        shown = preview if config.model else None
        has_site_rule = config.model and config.asks_about_sites and config.confirm != "off"
        self._picture = ScreenPicture(config.monitor) if shown else None
        self._apps = AppPicker(shown, config.scope) if shown else None
        self._sites = SitePicker(config, preview) if has_site_rule else None
        self._folders = FolderPicker(config.undo) if config.undo else None
        self._limits = LimitsEditor(config.limits, with_cost=not config.client and has_price(config))
        self._unreadable = UnreadableBrowsers(shown, config.confirm) if shown else None
        self._overview = PointList(overview.points(config, preview))
        self._facts = _table(facts(config, preview) | ways_to_stop(config))
        self._details = button("")
        self._away = QCheckBox(tr("&I am stepping away"))
        self._cautions = Notice("warning")
        self._weakened_warning = Notice("warning")
        self._away_warning = Notice("warning")
        self._pickers = [one for one in (self._apps, self._sites, self._folders, self._limits) if one]
        for picker in self._pickers:
            picker.changed.connect(self._refresh)
        self._away.toggled.connect(self._refresh)
        self._details.clicked.connect(lambda: self._show_details(is_on=self._facts.isHidden()))
        self._lay_out_body()
        self._lay_out_footer()
        self._show_details(is_on=False)
        self._refresh()
        self.place()

    def show_preview(self, preview: Preview) -> None:
        """Follows a change on the screen. It never widens what the person has chosen."""
        self._preview = preview
        if self._apps:
            self._apps.add_new_apps(preview)
        if self._sites:
            self._sites.offer_new_tabs(preview)
        self._refresh()

    def show_preview_as_outdated(self) -> None:
        if self._picture:
            self._picture.show_as_outdated()

    def _lay_out_body(self) -> None:
        task = TextBlock(tr("Task"), most_lines=4, style="quote")
        task.set_text(self._config.task)
        about = Notice("muted")
        self.body.addWidget(label(overview.question(self._config), "title"))
        self.body.addWidget(about)
        self.body.addWidget(task)
        about.set_text(overview.about_the_agent(self._config))
        columns = QHBoxLayout()
        columns.setContentsMargins(0, 6, 0, 0)
        columns.setSpacing(24)
        columns.addLayout(_column(self._picture, self._folders))
        columns.addLayout(_column(self._overview, self._apps, self._sites, self._limits), 1)
        self.body.addLayout(columns)
        self.body.addWidget(self._facts)
        self.body.addStretch()

    def _lay_out_footer(self) -> None:
        """The warnings and the way to stop are by the buttons, where no scrolling can hide them."""
        allow = self.yes_button(tr("&Allow"))
        decline = button(tr("Don't allow"))
        allow.clicked.connect(self._on_allow)
        decline.clicked.connect(self.reject)
        weaker = Notice("warning")
        next_step = Notice("")
        stop = PointList([overview.how_to_stop(self._config)])
        warnings = (self._cautions, weaker, self._unreadable, self._weakened_warning, self._away_warning)
        for part in filter(None, (stop, *warnings, next_step)):
            self.footer.addWidget(part)
        weaker.set_text(weaker_here(self._config))
        next_step.set_text(system_asks_next(self._config))
        for control in (self._details, self._away):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        away = [self._away] if self._picture else []
        self.footer.setSpacing(10)
        self.footer.addLayout(row(self._details, *away, None, label(ANSWER_KEYS, "muted", wrap=False), decline, allow))

    def _show_details(self, *, is_on: bool) -> None:
        self._overview.setVisible(not is_on)
        for part in (*self._pickers, self._facts):
            part.setVisible(is_on)
        self._details.setText(tr("Hide &details") if is_on else tr("&Details"))

    def _chosen(self) -> SessionConfig:
        scope = self._apps.scope() if self._apps else self._config.scope
        config = replace(self._config, limits=self._limits.limits(), scope=scope, is_away=self._away.isChecked())
        config = replace(config, undo=self._folders.chosen()) if self._folders else config
        return self._sites.applied_to(config) if self._sites else config

    def _on_allow(self) -> None:
        if not self.isVisible():  # Alt+A clicks after a short animation, which Esc can overtake
            return
        if self._sites and not self._sites.add_entry():
            self._show_details(is_on=True)
        else:
            self.allowed_config = self._chosen()
            self.accept()

    def _refresh(self) -> None:
        chosen = self._chosen()
        preview = self._preview
        self._overview.update_texts(overview.points(chosen, preview))
        if preview and self._picture and self._unreadable:
            self._picture.show_preview(preview, chosen.scope)
            self._unreadable.show_for(preview, chosen.scope)
        self._cautions.set_text(cautions(self._config, preview))
        app_names = {window.app: window.display_name for window in preview.apps} if preview else {}
        changes = weakened_safeguards(self._last_consent, chosen.as_record(), app_names)
        since = tr("in your last session") if self._last_consent else tr("by default")
        self._weakened_warning.set_text(
            "\n•  ".join([tr("Less strict than {since}:").format(since=since), *changes]) if changes else ""
        )
        self._away_warning.set_text(_about_stepping_away(preview) if chosen.is_away else "")


def _about_stepping_away(preview: Preview | None) -> str:
    can_lock = preview and preview.can_lock
    ending = tr("Handrail locks it at the end") if can_lock else tr("Handrail cannot lock this desktop at the end")
    return tr(
        "The screen stays awake and unlocked while the agent works, so anyone here can use it. {ending}. "
        "A question waits until you are back."
    ).format(ending=ending)


def _column(*parts: QWidget | None) -> QVBoxLayout:
    column = QVBoxLayout()
    column.setSpacing(16)
    for part in filter(None, parts):
        column.addWidget(part)
    column.addStretch()
    return column


def _table(entries: dict[str, str]) -> QWidget:
    widget = QWidget()
    table = QGridLayout(widget)
    table.setContentsMargins(0, 8, 0, 0)
    table.setHorizontalSpacing(16)
    table.setVerticalSpacing(8)
    table.setColumnStretch(1, 1)
    table.addWidget(label(tr("More about this session"), "subheading"), 0, 0, 1, 2)
    for line, (name, text) in enumerate(entries.items(), 1):
        table.addWidget(label(name, "muted", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        table.addWidget(label(text), line, 1)
    return widget
