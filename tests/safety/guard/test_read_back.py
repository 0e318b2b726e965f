"""The agent is told that a text was typed only as far as its field shows it."""

import contextlib

import pytest

from safety.desktop.elements import Element, Reading
from safety.geometry import Rect
from safety.guard.text_match import compare
from tests.support.simulated_agent import SimulatedAgent
from tests.support.simulated_desktop import SimulatedDesktop


class Form(SimulatedDesktop):
    """One field, which shows what `shown` makes of the keys."""

    def __init__(self):
        super().__init__(lambda _: None)
        self.keys = []
        self.shown = str
        self.rect = Rect(0, 0, 40, 10)

    def key(self, key, *, down):
        self.keys += [key] * down

    def in_focus(self, window, chord=()):
        return Reading(Element("text_field", "Name", self.rect, id="name"))

    def text_in_focus(self, window):
        return self.shown("".join(key for key in self.keys if len(key) == 1))


@pytest.fixture
def agent(tmp_path):
    with contextlib.closing(SimulatedAgent(tmp_path, Form())) as agent:
        yield agent


@pytest.mark.parametrize(
    ("typed", "before", "after", "finding"),
    [
        ("all", "keep this", "keep thisall", "arrived"),
        ("Ber", "", "Berlin", "arrived"),
        ("a b", "", "a\u00a0b", "arrived"),
        ("same", "same", "same", "arrived"),
        ("sw1a1aa", "", "SW1A 1AA", "reformatted"),
        ("0301234567", "", "(030) 123-4567", "reformatted"),
        ("1250000", "", "1,250,000", "reformatted"),
        ("it's", "", "It’s", "reformatted"),
        ("12.50", "", "1250", "missing"),
        ("1250", "", "12.50", "missing"),
        ("12,50", "", "50", "missing"),
        ("-5", "", "5", "missing"),
        ("a.b@x.com", "", "abxcom", "missing"),
        ("12", "", "１２", "missing"),
        ("hello world", "Hello World", "Hello World", "missing"),
        ("I will recieve it", "", "I will receive it", "missing"),
        ("red,green,", "", "", "unknown"),
        ("1", "100", "100", "unchanged"),
        ("bookkeeper", "", "bokeper", "missing"),
        ("hello", "", "ㅗ디ㅣㅐ", "missing"),
        ("123456", "", "1234", "missing"),
        ("?", "", "", "missing"),
        ("end", "x" * 10_000, "x" * 10_000, "unknown"),
    ],
    ids=lambda value: value[:12],
)
def test_what_a_field_shows_of_a_text(typed, before, after, finding):
    assert compare(typed, before, after) == finding


def test_a_word_processor_may_correct_some_words():
    assert compare("I will recieve it", "", "I will receive it", autocorrects=True) == "corrected"
    assert compare("I will recieve it", "", "I w", autocorrects=True) == "missing"


def test_a_text_that_has_arrived_needs_no_more_words(agent):
    result = agent.attempt("type", text="Ada Lovelace")
    assert result.text == """OK: Typed 'Ada Lovelace' into the field "Name" in Paper.""" and not result.has_news


def test_a_text_that_was_cut_off_is_an_error_and_is_not_submitted(agent):
    agent.desktop.shown = lambda text: f"the person's own {text[:5]}"
    result = agent.attempt("type", text="Ada Lovelace\n")
    assert result.status == "interrupted" and "does not hold this text" in result.text
    assert "Return" not in agent.desktop.keys and "own" not in result.text


def test_a_field_may_be_slow_to_show_it(agent):
    began = agent.loop.time()
    agent.desktop.shown = lambda text: text[: int((agent.loop.time() - began) * 2)]
    result = agent.attempt("type", text="slow but sure")
    assert result.status == "done" and not result.has_news


@pytest.mark.parametrize("fault", ["unreadable", "hidden"])
def test_where_it_cannot_be_read_the_agent_is_told_so(fault, agent):
    agent.desktop.shown = lambda text: None if fault == "unreadable" else ""
    agent.desktop.rect = Rect(0, 0, 600, 1) if fault == "hidden" else agent.desktop.rect
    result = agent.attempt("type", text="Ada")
    assert result.status == "done" and result.has_news and "could not read" in result.text
