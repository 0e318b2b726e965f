"""All that is known of the selected row: its pictures and screen text, and the facts under them."""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import FactsView, row
from app.gui.timeline import images
from app.gui.timeline.picture import CaptionedPicture, PicturePane
from app.gui.timeline.text_pane import TextPane
from app.history.log_rows import Row

_BOTH, _BEFORE, _AFTER, _SHOWN = _CHOICES = (
    tr("Before and after"),
    tr("Before"),
    tr("After"),
    tr("What you were shown"),
)


class RowDetails(QWidget):
    """The selected row's pictures, before and after, and its facts."""

    def __init__(self, *, is_compact: bool) -> None:
        super().__init__()
        self.expired: Collection[str] = ()
        self._is_compact = is_compact
        self._is_live = False
        self._row: Row | None = None
        self._choice = QComboBox()
        self._close_up = QCheckBox(tr("&Close up"))
        self._close_up.setChecked(True)
        self._choice.setAccessibleName(tr("Pictures to show"))
        self._choice.addItems(_CHOICES)
        self._choice.currentIndexChanged.connect(self._refresh)
        self._close_up.toggled.connect(self._refresh)
        self._pictures = (PicturePane(), PicturePane())
        self._text = TextPane(has_menu=not is_compact)
        self._facts = FactsView(tr("About this step"))

        pictures = QHBoxLayout()
        layout = QVBoxLayout(self)
        for picture in self._pictures:
            pictures.addWidget(picture, 2)
        pictures.addWidget(self._text, 2)
        layout.setContentsMargins(0, 0, 0, 0)
        pictures.setSpacing(8)
        layout.addLayout(pictures, 1)
        if is_compact:
            self._facts.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
            pictures.addWidget(self._facts, 3)
            self.setFixedHeight(self.fontMetrics().height() * 8)
        else:
            self._facts.setFixedHeight(self.fontMetrics().height() * 8 + 24)
            layout.insertLayout(0, row(self._choice, self._close_up, None))
            layout.addWidget(self._facts)

    def show_row(self, shown: Row | None, *, is_live: bool) -> None:
        self._row = shown
        self._is_live = is_live
        self._refresh()

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        # Folded away in the status bar, it must cost the running session nothing.
        if not self.isVisible():
            return
        shown = self._row
        views = (
            self._views(shown) if shown else [CaptionedPicture("", None, placeholder=tr("There is nothing to show."))]
        )
        for picture, view in zip(self._pictures, views, strict=False):
            picture.show_view(view, self.expired)
        text = shown.screen_text if shown else None
        self._text.show_text(tr("What it read"), text, self.expired)
        self._pictures[0].setVisible(not text or bool(views[0].image))
        self._pictures[1].setVisible(len(views) > 1)
        self._facts.set_text(shown.sentence if shown else "", self._about(shown) if shown else {})

    def _views(self, shown: Row) -> list[CaptionedPicture]:
        question = CaptionedPicture(_SHOWN, shown.shown, placeholder=tr("You were not asked to allow this."))
        if self._choice.currentText() == _SHOWN or (shown.shown and not shown.step):
            return [question]
        if not shown.step:
            return [
                CaptionedPicture(tr("The last picture before this") if shown.before else "", shown.before, shown.points)
            ]
        regions = images.changed_regions(shown.before, shown.after) if shown.before and shown.after else None
        areas = [*(QRect(x, y, 1, 1) for x, y in shown.points), *(regions or ())]
        focus = reduce(QRect.united, areas) if areas and self._close_up.isChecked() else None
        before = CaptionedPicture(_BEFORE, shown.before, shown.points, focus=focus)
        after = CaptionedPicture(_AFTER, shown.after, regions=regions or (), focus=focus)
        if regions is not None:
            after = replace(after, caption="After: changes are outlined" if regions else "After: nothing changed")
        if shown.status == "refused":
            before = replace(before, caption="The last picture before this")
        if shown.after and not shown.before:
            after = replace(after, caption="What it saw")
        if self._is_compact:
            return [before if shown.image == shown.before else after]
        both = [view for view in (before, after if shown.after else question) if view.image]
        return {_BEFORE: [before], _AFTER: [after]}.get(
            self._choice.currentText(), both or [replace(after, caption="")]
        )

    def _about(self, shown: Row) -> dict[str, str]:
        is_cut_off = shown.typed not in shown.sentence
        return {
            tr("Time"): "" if shown.step else shown.time,
            tr("Result"): shown.result(is_live=self._is_live) if shown.step else shown.detail,
            tr("Target"): shown.target,
            tr("Reason"): shown.reason,
            tr("Your answer"): shown.answer,
            tr("Agent said"): shown.remark,
            tr("Text"): shown.typed if is_cut_off else "",
        }
