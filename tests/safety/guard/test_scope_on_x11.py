"""Which windows the model sees, and which get its input."""

import io
import json

import pytest
from PIL import Image
from Xlib import X
from Xlib.ext import shape

from safety.policy.scope import Scope
from tests.support.colours import colours_of
from tests.support.notepad import Notepad
from tests.support.waiting import wait_for

MAGENTA = "#ff00ff"
GREEN = "#00ff00"


def shows(picture, colour):
    wanted = Image.new("RGB", (1, 1), colour).getpixel((0, 0))
    found = colours_of(Image.open(io.BytesIO(picture.data)))
    return any(all(abs(one - other) < 40 for one, other in zip(pixel, wanted, strict=True)) for pixel in found)


@pytest.mark.parametrize(
    "scope", [Scope(private_apps=("vault",)), Scope(allowed_apps=("notepad",))], ids=["private", "other"]
)
def test_a_hidden_app_is_unseen_unnamed_and_untouched_with_its_menu(scope, screen, human, start_agent):
    Notepad(screen, left=700, colour=GREEN)
    vault = Notepad(screen, "Vault", colour=MAGENTA)
    vault.open_menu(human)
    assert (255, 0, 255) in colours_of(screen.picture())
    agent = start_agent(scope=scope, confirm="off")
    pictures = [agent.look(), agent.do("zoom", region=[0, 0, 500, 400]).picture]
    assert shows(pictures[0], GREEN) and not any(shows(picture, MAGENTA) for picture in pictures)
    results = [agent.attempt("left_click", vault.at("send")), agent.attempt("type", text="open sesame")]
    assert all("hidden and closed" in result.text for result in results) and not vault["keys"] and not vault["clicks"]
    told = json.dumps([result.text for result in results] + [event.data for event in agent.events[1:]])
    assert not any(word in told for word in ("Vault", "Send", "sesame"))


def test_a_private_window_stays_black_while_it_moves(screen, start_agent):
    vault = Notepad(screen, "KeePassXC", colour=MAGENTA)
    agent = start_agent()
    vault.ask("roam")
    places = set()
    for _ in range(3):
        assert not shows(agent.look(), MAGENTA)
        places.add(screen.place_of(vault.window))
    assert len(places) > 1


def test_a_blocked_app_is_seen_but_gets_no_input(screen, start_agent):
    bank = Notepad(screen, "Bank", colour=GREEN)
    agent = start_agent(scope=Scope(blocked_apps=("BANK",)), confirm="off")
    assert shows(agent.look(), GREEN)
    assert "blocked" in agent.attempt("left_click", bank.at("button")).text and not bank["mouse"]


def test_a_click_goes_through_a_click_through_overlay_and_a_solid_one_is_named(agent, notepad, human):
    x, y = notepad.at("button")
    overlay = human.x.screen().root.create_window(
        x - 40, y - 20, 80, 40, 0, X.CopyFromParent, override_redirect=True, background_pixel=0xFF0000
    )
    overlay.set_wm_class("ticker", "Ticker")
    overlay.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, [])
    overlay.map()
    human.x.sync()
    agent.look()
    assert agent.do("left_click", (x, y)).text == 'OK: Clicked the button "Count" in Notepad.'
    overlay.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, [(0, 0, 80, 40)])
    human.x.sync()
    agent.look()
    assert "in Ticker" in agent.attempt("left_click", (x, y)).text and notepad["clicks"] == ["button"]


@pytest.mark.parametrize("action", ["left_click", "type"])
def test_an_app_that_raises_itself_after_the_screenshot_gets_no_input(action, agent, notepad, screen):
    fields = {"text": "hello"} if action == "type" else {"at": notepad.at("button")}
    intruder = Notepad(screen, "Intruder")
    wait_for(lambda: screen.focus() == intruder.window)
    result = agent.attempt(action, **fields)
    assert "nother window" in result.text and "Take a screenshot" in result.text
    assert not intruder["keys"] and not intruder["mouse"]
