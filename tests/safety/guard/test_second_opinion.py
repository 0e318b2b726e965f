"""A second model can add a question, and nothing else."""

import asyncio
import contextlib
import json
from dataclasses import replace

import pytest

from safety.desktop.page_evidence import FormField, PageEvidence
from safety.desktop.protocols import Clicked
from safety.errors import HandrailError
from safety.geometry import Point
from safety.session.reviewer import Review, ReviewerConfig
from tests.support.simulated_scene import SimulatedScene, control

FORM = PageEvidence(submits=True, heading="Delivery", nearby="see 4111 1111 1111 1111", fields=(FormField("Street"),))
PAGE = {"in_page": True, "address": "https://shop.example/step/2"}


class Reviewer:
    def __init__(self):
        self.reply = '{"ask": false, "why": ""}'
        self.cost_usd = 0.25
        self.seconds = 1
        self.cases = []

    async def review(self, case):
        self.cases.append(case)
        await asyncio.sleep(self.seconds)
        if isinstance(self.reply, Exception):
            raise self.reply
        return Review(self.reply, self.cost_usd, {"input": 100})


@pytest.fixture
def reviewer():
    return Reviewer()


@pytest.fixture
def scene(tmp_path, reviewer, request):
    about = ReviewerConfig("anthropic", "small", "reviewer.example")
    changes = {"reviewer": about, "confirm": getattr(request, "param", "ask")}
    with contextlib.closing(SimulatedScene(tmp_path, second_model=reviewer, **changes)) as scene:
        scene.desktop.controls = [control("Continue", page=FORM, **PAGE)]
        yield scene


def recorded(scene, kind):
    return [event.body for event in scene.events if event.kind == kind]


def test_an_allowed_act_is_put_to_it_once_logged_and_priced(scene, reviewer):
    assert scene.click().status == "done"
    (sent,) = reviewer.cases
    (request,) = recorded(scene, "review_request")
    assert (request.text, request.host) == (sent, "reviewer.example")
    assert json.loads(sent)["page"]["nearby"] == "see [card number]"
    assert json.loads(sent)["task"] == scene.handle.config.task
    assert [reply.cost_usd for reply in recorded(scene, "reply")] == [0.25]
    assert scene.context.session.usage.cost_usd == 0.25
    assert scene.questions == []


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ('{"ask": true, "why": "It books the van."}', "“It books the van.”"),
        ('```json\n{"ask": true}\n```', "wants you asked."),
        ('{"ask": "no"}', "could not be understood"),
        ('Sure! {"ask": false}', "could not be understood"),
        ("", "could not be understood"),
        (HandrailError("The key was refused."), "The key was refused."),
    ],
)
def test_doubt_and_a_bad_reply_ask(scene, reviewer, reply, reason):
    reviewer.reply = reply
    assert scene.click().status == "done"
    (question,) = scene.questions
    assert reason in question.reason
    assert not question.ahead
    assert len(reviewer.cases) == 1


def test_it_gets_no_code_that_stands_in_a_field(scene, reviewer):
    fields = (FormField("Street", value="High St"), FormField("Verification code", value="902731"))
    scene.desktop.controls = [control("Continue", page=replace(FORM, fields=fields), **PAGE)]
    scene.click()
    (sent,) = reviewer.cases
    assert "High St" in sent
    assert "902731" not in sent


def test_silence_asks(scene, reviewer):
    reviewer.seconds = 600
    scene.answer = False
    assert scene.click().status == "refused"
    assert "did not answer" in scene.questions[0].reason


def test_it_cannot_remove_a_question(scene, reviewer):
    scene.desktop.controls = [control("Place order", page=FORM, **PAGE)]
    scene.answer = False
    assert scene.click().status == "refused"
    assert reviewer.cases == []


@pytest.mark.parametrize("name", ["Back", "Search", "Add to cart"])
def test_it_is_not_asked_about_what_commits_to_nothing(scene, reviewer, name):
    scene.desktop.controls = [control(name, page=FORM, **PAGE)]
    assert scene.click().status == "done"
    assert reviewer.cases == []


@pytest.mark.parametrize(("scene", "status", "cases"), [("deny", "refused", 1), ("off", "done", 0)], indirect=["scene"])
def test_it_follows_the_confirm_mode(scene, reviewer, status, cases):
    reviewer.reply = '{"ask": true}'
    assert scene.click().status == status
    assert (len(reviewer.cases), scene.questions) == (cases, [])


def test_a_click_of_the_persons_meanwhile_voids_the_act(scene, reviewer):
    reviewer.seconds = 5
    scene.person_later(2, Clicked(Point(10, 10), is_primary=True))
    assert "has used the computer" in scene.click().text


@pytest.mark.parametrize(("text", "questions"), [("Van for 3 days: €90", 1), ("Van for 2 days: €60", 0)])
def test_an_opinion_does_not_cover_a_page_that_changed_meanwhile(scene, reviewer, text, questions):
    def show(nearby):
        scene.desktop.controls = [control("Continue", page=replace(FORM, nearby=nearby), **PAGE)]

    async def review(_case):
        show(text)
        return Review(reviewer.reply, 0, {})

    show("Van for 2 days: €60")
    reviewer.review = review
    assert scene.click().status == "done"
    assert len(scene.questions) == questions


def test_an_unknown_price_leaves_the_cost_limit_on(scene, reviewer):
    reviewer.cost_usd = None
    scene.click()
    assert scene.context.session.usage.cost_usd == 0
