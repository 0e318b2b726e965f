import time
from dataclasses import replace
from unittest import mock

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from app.gui.consent.dialog import ConsentDialog
from safety.desktop.protocols import Layer, Window
from safety.geometry import Rect
from safety.policy.agreed_sites import AgreedSite
from safety.policy.scope import Scope
from safety.session.config import Client
from safety.tools.config import ToolConfig
from safety.view.front_tabs import FrontTab
from safety.view.previews import Preview
from tests.support.session_config import LIMITS, config
from tests.support.widgets import DISGUISE, button, click, named, retype, words

APPS = ("Mail", "Sheets", "Vault")


def layer(number, app):
    rect = Rect(200 * number, 0, 200, 600)
    return Layer(number, Window(number, app, "", None, rect, is_own=False), rect, (rect,))


LAYERS = tuple(layer(number, app) for number, app in enumerate(APPS))
PREVIEW = Preview(config().monitor.rect, Image.new("RGB", (800, 600), "white"), LAYERS, [], True, can_lock=True)


def previewed(dialog):
    picture = named(dialog, "What the agent will see").pixmap().toImage()
    return [
        app for number, app in enumerate(APPS) if picture.pixelColor(picture.width() * (2 * number + 1) // 8, 9).value()
    ]


def tick(dialog, text):
    button(dialog, text).click()


@pytest.fixture
def open_dialog(show, qtbot):
    def open_dialog(last=None, preview=PREVIEW, *, with_details=True, **changes):
        dialog = show(ConsentDialog(config(**changes), preview, last))
        if with_details:
            click(dialog, "Details")
        qtbot.waitUntil(button(dialog, "Allow").isEnabled)
        return dialog

    return open_dialog


def test_it_says_what_is_agreed_to_and_how_to_stop(open_dialog):
    dialog = open_dialog(is_unencrypted=True)
    for fact in ("Do the task", "Monitor 1", "127.0.0.1:1, unencrypted", "claude-sonnet-5-6", "Ctrl+Alt+Shift+K"):
        assert fact in words(dialog)
    assert "Less strict" not in words(dialog) and dialog.windowFlags() & Qt.WindowType.WindowStaysOnTopHint


@pytest.mark.parametrize("preview", [PREVIEW, None], ids=["with a preview", "without"])
def test_it_says_that_text_is_sent_unless_no_model_takes_part(preview, show):
    dialog = show(ConsentDialog(config(), preview, None))
    assert "Screenshots and the apps' text go to 127.0.0.1:1" in words(dialog)
    click(dialog, "Details")
    assert "read and sent too, even the off-screen parts" in words(dialog)
    assert "text" not in words(show(ConsentDialog(config(model=None), preview, None)))


def test_the_overview_follows_the_choices_under_details(open_dialog):
    dialog = open_dialog(agreed_sites=(AgreedSite("shop.example", "task"),), with_details=False)
    for fact in (
        "Allow Claude Sonnet 5.6 to use",
        "Vault, Sheets, Mail and any app",
        "type on shop.example",
        "Shift+K",
    ):
        assert fact in words(dialog)
    assert "Limits" not in words(dialog)
    for text in ("Details", "Vault", "shop.example", "Hide details"):
        tick(dialog, text)
    assert "Sheets, Mail and" in words(dialog) and "Vault" not in words(dialog) and "shop" not in words(dialog)


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"is_unencrypted": True}, "unencrypted"),
        ({"model": "other"}, "no cost limit applies"),
        ({"guesses_coordinates": True}, "may miss"),
        ({"confirm": "off"}, "without a question"),
        ({"desktop": "virtual", "preview": None}, "no sandbox"),
        ({"tools": ToolConfig(groups=("commands",), sandbox_problem="None here.")}, "without a sandbox"),
        ({"client": Client("Some agent")}, "no window of this agent's own"),
        ({"preview": replace(PREVIEW, accessibility_is_on=None)}, "no accessibility service"),
    ],
)
def test_a_warning_needs_no_click_and_no_scrolling(changes, warning, show):
    changes = dict(changes)
    preview = changes.pop("preview", PREVIEW)
    dialog = show(ConsentDialog(config(**changes), preview, None))
    assert warning in words(dialog.findChild(QFrame, "footer"))


@pytest.mark.parametrize("allows_others", [True, False])
def test_a_later_preview_is_shown_and_widens_nothing(allows_others, open_dialog):
    dialog = open_dialog(preview=replace(PREVIEW, layers=LAYERS[:2]))
    tick(dialog, "Mail")
    if not allows_others:
        tick(dialog, "Any app that opens later")
    dialog.show_preview(replace(PREVIEW, front_tabs=(FrontTab(LAYERS[1].window, "new.example"),)))
    assert previewed(dialog) == ["Sheets", "Vault"][: 1 + allows_others]
    click(dialog, "Allow")
    assert dialog.allowed_config.scope.hides(LAYERS[2].window) != allows_others
    assert dialog.allowed_config.agreed_sites == ()


def test_a_ticked_apps_file_chooser_does_not_allow_the_choosers_program(open_dialog):
    dialog = open_dialog(preview=replace(PREVIEW, layers=LAYERS[:1]))
    tick(dialog, "Any app that opens later")
    chooser = replace(LAYERS[1], window=replace(LAYERS[1].window, app="Portal", names=("portal", "Mail")))
    dialog.show_preview(replace(PREVIEW, layers=(LAYERS[0], chooser)))
    click(dialog, "Allow")
    assert dialog.allowed_config.scope.allowed_apps == ("Mail",)


def test_the_tab_key_goes_through_the_details_from_the_top(open_dialog):
    dialog = open_dialog(preview=replace(PREVIEW, layers=LAYERS[:1]), agreed_sites=(AgreedSite("a.example", "task"),))
    named(dialog, "Task").setFocus()
    stops = [dialog.focusNextChild() and dialog.focusWidget() for _ in range(4)]
    expected = [button(dialog, text) for text in ("Mail", "Any app that opens later", "a.example")]
    assert stops == [*expected, named(dialog, "Another site")]


def test_an_app_is_shown_by_its_menu_name_and_hidden_by_its_own(open_dialog):
    named_layer = replace(LAYERS[0], window=replace(LAYERS[0].window, menu_name="Post Office"))
    dialog = open_dialog(preview=replace(PREVIEW, layers=(named_layer,)), scope=Scope())
    tick(dialog, "Post Office")
    click(dialog, "Allow")
    assert dialog.allowed_config.scope.private_apps == ("Mail",)


def test_yes_is_dead_at_first(show, qtbot):
    began = time.monotonic()
    dialog = show(ConsentDialog(config(), PREVIEW, None))

    def click_takes():
        click(dialog, "Allow")
        return dialog.allowed_config is not None

    qtbot.waitUntil(click_takes)
    assert time.monotonic() - began >= 0.7 and dialog.allowed_config == config()


def test_no_key_reaches_allow_from_anywhere_in_the_dialog(open_dialog, qtbot):
    dialog = open_dialog()
    assert not any(one.isDefault() or one.autoDefault() for one in dialog.findChildren(QPushButton))
    for _ in range(12):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_A, Qt.Key.Key_Y, Qt.Key.Key_Right, Qt.Key.Key_Tab):
            qtbot.keyClick(dialog.focusWidget(), key)
            assert dialog.focusWidget() is not button(dialog, "Allow")
    qtbot.wait(200)  # a mnemonic clicks only after an animation
    assert dialog.allowed_config is None


@pytest.mark.parametrize("way", ["escape", "close", "button"])
def test_each_way_out_means_no(way, open_dialog, qtbot):
    dialog = open_dialog()
    with qtbot.waitSignal(dialog.finished):
        if way == "escape":
            qtbot.keyClick(dialog, Qt.Key.Key_Escape)
        else:
            dialog.close() if way == "close" else click(dialog, "Don't allow")
    assert dialog.allowed_config is None


def test_limits_can_be_edited_and_a_raised_one_is_pointed_out(open_dialog):
    dialog = open_dialog(last=config().as_record())
    retype(named(dialog, "Steps"), "900")
    retype(named(dialog, "Cost ($)"), "0.5")
    assert "step limit rose from 500 to 900" in words(dialog) and "cost limit rose" not in words(dialog)
    click(dialog, "Allow")
    assert dialog.allowed_config.limits == replace(LIMITS, max_steps=900, max_cost_usd=0.5)


def test_a_task_cannot_disguise_itself_or_push_the_buttons_off_the_screen(open_dialog):
    dialog = open_dialog(task=DISGUISE + "\nmore" * 3000)
    assert '<b>Cancel</b> "$(id)"\n\\u202eredro' in words(dialog) and dialog.height() < 700


def test_practice_is_labelled_as_a_script(open_dialog):
    shown = words(open_dialog(model=None, host=None))
    assert "not an AI" in shown and "Nothing is sent" in shown


@pytest.mark.parametrize(
    ("allowed", "ticks", "seen", "sees_a_new_app"),
    [
        ((), [], ["Mail", "Sheets"], True),
        ((), ["Mail"], ["Sheets"], True),
        ((), ["Mail", "Any app that opens later"], ["Sheets"], False),
        ((), ["Mail", "Sheets", "Any app that opens later"], [], False),
        (("Sheets",), [], ["Sheets"], False),
        (("Sheets",), ["Mail", "Sheets"], ["Mail"], False),
        (("Sheets",), ["Any app that opens later"], ["Sheets"], True),
        ((), ["Vault (private)"], ["Mail", "Sheets"], True),
    ],
)
def test_the_preview_and_the_session_follow_the_ticks(allowed, ticks, seen, sees_a_new_app, open_dialog):
    dialog = open_dialog(scope=Scope(allowed_apps=allowed, private_apps=("vault",)))
    for text in ticks:
        tick(dialog, text)
    assert previewed(dialog) == seen
    click(dialog, "Allow")
    scope = dialog.allowed_config.scope
    assert [one.window.app for one in LAYERS if not scope.hides(one.window)] == seen
    assert scope.hides(layer(3, "Chat").window) != sees_a_new_app


@pytest.mark.parametrize(("can_lock", "promise"), [(True, "locks it at the end"), (False, "cannot lock")])
def test_stepping_away_warns_of_the_open_screen(can_lock, promise, open_dialog):
    dialog = open_dialog(preview=replace(PREVIEW, can_lock=can_lock))
    assert "unlocked" not in words(dialog)
    tick(dialog, "I am stepping away")
    assert "unlocked" in words(dialog) and promise in words(dialog)
    click(dialog, "Allow")
    assert dialog.allowed_config.is_away


def test_it_says_when_accessibility_will_be_switched_on(open_dialog):
    assert "ccessibility" not in words(open_dialog())
    assert "switches accessibility on" in words(open_dialog(preview=replace(PREVIEW, accessibility_is_on=False)))


def test_a_wider_reach_than_last_time_is_pointed_out(open_dialog):
    last = config(scope=Scope(("Mail",), ("Bank",), ("Vault",), ("a.example",), ("b.example",))).as_record()
    shown = words(open_dialog(last, confirm="off", scope=Scope(allowed_sites=("a.example", "c.example"))))
    for change in (
        "without a question",
        "blacked out: Vault",
        "blocked: Bank",
        "blocked: b.example",
        "Any app",
        ": c.example.",
    ):
        assert change in shown


def test_an_unknown_price_is_said_unless_the_person_has_given_one(open_dialog):
    assert "price is unknown" in words(open_dialog(model="other"))
    assert "price is unknown" not in words(open_dialog(model="other", usd_per_million={"input": 1}))


def test_the_person_removes_and_adds_sites_and_a_hidden_app_agrees_none(open_dialog):
    mail, sheets, vault = (one.window for one in LAYERS)
    tabs = (FrontTab(mail, "mail.example"), FrontTab(sheets, None), FrontTab(vault, "vault.example"))
    preview = replace(PREVIEW, front_tabs=tabs, accessibility_is_on=False)
    dialog = open_dialog(preview=preview, agreed_sites=(AgreedSite("shop.example", "task"),))
    tick(dialog, "shop.example")
    tick(dialog, "Vault")
    retype(named(dialog, "Another site"), "no site")
    click(dialog, "Allow")
    assert dialog.allowed_config is None and "Write the address of one site" in words(dialog)
    retype(named(dialog, "Another site"), "https://www.news.example/today")
    click(dialog, "Allow")
    assert dialog.allowed_config.agreed_sites == (("news.example", "added"), ("mail.example", "front_tab"))
    assert dialog.allowed_config.unread_browsers == (sheets,)


def test_it_warns_of_sites_that_are_newly_open_to_text(open_dialog):
    assert "Text may go to any site now." in words(open_dialog(new_sites="allow"))
    trusted = (AgreedSite("shop.example", "trusted_sites"),)
    assert "Newly trusted: shop.example." in words(open_dialog(agreed_sites=trusted))


def with_unread(app, is_on):
    window = replace(LAYERS[0].window, app=app, names=(app,))
    layers = (replace(LAYERS[0], window=window),)
    tabs = (FrontTab(window, None, exposes_nothing=True),)
    return replace(PREVIEW, layers=layers, accessibility_is_on=is_on, front_tabs=tabs)


@pytest.mark.parametrize(
    ("app", "is_on", "is_named"), [("Chromium", False, True), ("Firefox", False, False), ("Firefox", True, True)]
)
def test_a_browser_that_will_stay_unreadable_is_named_until_it_is_hidden(app, is_on, is_named, open_dialog):
    dialog = open_dialog(preview=with_unread(app, is_on))
    assert (f"Handrail cannot read {app}" in words(dialog)) == is_named
    tick(dialog, app)
    assert "Handrail cannot read" not in words(dialog)


def test_accessibility_is_kept_on_only_at_a_click(open_dialog, monkeypatch, qtbot):
    switch = mock.Mock()
    monkeypatch.setattr("safety.desktop.accessibility_switch", lambda: switch)
    dialog = open_dialog(preview=with_unread("Chromium", False))
    switch.turn.assert_not_called()
    click(dialog, "Keep accessibility on")
    qtbot.waitUntil(lambda: "Restart the browser to make it readable" in words(dialog))
    switch.turn.assert_called_once_with(on=True)
    assert dialog.isVisible() and dialog.allowed_config is None
