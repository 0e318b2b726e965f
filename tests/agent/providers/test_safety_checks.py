"""A provider's own safety check goes to the person, and only their yes acknowledges it."""

import json

import pytest

from app.history.export.typed_text import TypedTextRemover
from app.history.log_rows import LogRows
from safety.desktop.elements import Element, Reading
from safety.policy.scope import Scope
from tests.support.claude import LOOK, Say, do
from tests.support.providers import SERVERS
from tests.support.simulated_session import SimulatedSession

WORDS = "This page may be giving the orders."
CLICK = do("left_click", (10, 10))
FLAGGED = Say([CLICK], check=WORDS)


@pytest.fixture(params=["openai", "gemini"])
def session(request, monkeypatch):
    with SERVERS[request.param]() as server:
        yield SimulatedSession(request.param, server, monkeypatch)


only_openai = pytest.mark.parametrize("session", ["openai"], indirect=True)
only_gemini = pytest.mark.parametrize("session", ["gemini"], indirect=True)


@pytest.mark.parametrize("confirm", ["ask", "deny", "off", "every"])
def test_in_every_mode_a_no_acknowledges_nothing_and_a_yes_only_its_own_check(confirm, session):
    session.server.will(Say([CLICK], check="Another."), FLAGGED, Say([CLICK], check="A third."))
    assert session.run(False, True, False, confirm=confirm).outcome == "finished"
    assert [question.provider_says for question in session.questions] == ["Another.", f"{WORDS}\nAnother.", "A third."]
    assert session.clicks == 1 and session.server.acknowledged == {WORDS}
    assert "The person said no" in json.dumps(session.server.received[2].json)


def test_silence_is_a_no(session):
    session.server.will(FLAGGED)
    session.run("silence", approval_timeout_s=1)
    assert session.recorded("answer")[0]["by"] == "timeout" and not session.clicks and not session.server.acknowledged


def test_trying_again_without_the_check_asks_again_until_a_yes(session):
    session.server.will(FLAGGED, [LOOK], [CLICK], [CLICK], [do("left_click", (20, 20))])
    session.run(False, False, True, confirm="off")
    assert [question.provider_says for question in session.questions] == [WORDS] * 3
    assert "earlier" in session.questions[1].reason and session.clicks == 2 and not session.server.acknowledged


def test_a_check_on_an_action_that_cannot_be_done_is_put_with_the_next(session):
    session.server.will(Say([do("key", text="hyperspace")], check=WORDS), [CLICK])
    session.run(confirm="off")
    assert [question.provider_says for question in session.questions] == [WORDS]
    assert not session.clicks and not session.server.acknowledged


def test_a_check_outlasts_a_stop_at_its_prompt(session):
    session.server.will(FLAGGED)
    assert session.run("stop").outcome == "stopped"
    session.server.will([CLICK])
    assert session.run().outcome == "finished"
    assert [question.provider_says for question in session.questions] == [WORDS] * 2
    assert not session.clicks and not session.server.acknowledged


@pytest.mark.parametrize("answer", [True, False])
def test_a_check_on_a_mere_look_is_asked_about_too(answer, session):
    session.server.script.append(Say([LOOK], check=WORDS))
    session.run(answer, confirm="off")
    assert [question.provider_says for question in session.questions] == [WORDS]
    assert bool(session.server.acknowledged) == bool(session.server.received[-1].image_bytes) == answer


def test_a_yes_to_the_provider_lifts_no_refusal(session):
    session.desktop.name_of_button = "Delete"
    session.server.will(FLAGGED)
    session.run(True, confirm="deny")
    assert "only answers the provider" in session.questions[0].reason
    session.server.will(FLAGGED)
    session.run(True, confirm="off", scope=Scope(blocked_apps=("Paper",)))
    assert len(session.questions) == 1 and not session.clicks


@only_openai
def test_one_prompt_shows_all_that_the_check_covers_and_offers_no_yes_ahead(session):
    session.desktop.name_of_button = "Send"
    session.server.will(Say([CLICK, do("type", text="hello"), CLICK], check=WORDS))
    session.run(True, False)
    flagged, second_send = session.questions
    assert flagged.then == ("Type 'hello'", "Click at 10, 10 in the screenshot") and not flagged.ahead
    assert "send or publish" in flagged.reason and not second_send.provider_says and session.clicks == 1


@only_openai
def test_a_yes_for_a_menu_that_had_to_close_holds_once_it_is_reopened(session, monkeypatch):
    def control_at(window, point):
        is_item = point.y > 15 and session.clicks > len(session.questions)  # a question closes the menu
        return Reading(Element("menu_item", "Open") if is_item else Element("button", "More"), in_menu=is_item)

    monkeypatch.setattr(session.desktop, "at", control_at)
    item = Say([do("left_click", (10, 30))], check=WORDS)
    session.server.will([CLICK], item, [CLICK], item)
    session.run(True, confirm="off")
    assert "Open it again" in json.dumps(session.server.received[3].json)
    assert len(session.questions) == 1 and session.clicks == 3


@only_gemini
def test_a_later_calls_check_is_not_lost_when_an_earlier_call_fails(session):
    session.server.will(Say([do("key", text="hyperspace"), CLICK], check=WORDS), [CLICK])
    session.run(confirm="off")
    assert [question.provider_says for question in session.questions] == [WORDS] and not session.clicks


@only_gemini
def test_a_blocked_action_ends_the_session(session):
    session.server.decision = "blocked"
    session.server.will(FLAGGED)
    ending = session.run(True, confirm="off")
    assert ending.outcome == "failed" and WORDS in ending.message and not session.clicks
    assert session.conversation.open_checks == [WORDS]


@only_gemini
def test_the_log_has_its_words_and_an_export_without_content_leaves_typed_text_out_of_them(session):
    session.server.will(Say([do("type", text="rosebud")], check="It would type rosebud."), [CLICK])
    session.run(True)
    assert (
        "safety check says: It would type" in next(row for row in LogRows(session.events).rows if row.step == 2).reason
    )
    blanker = TypedTextRemover(session.events)
    assert "rosebud" not in json.dumps([blanker.event(event).data for event in session.events])
