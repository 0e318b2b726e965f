import pytest

from safety.journal.digest import digest
from safety.journal.records import Event, timestamp
from tests.support.journal_records import fields, typing

SEND = {"category": "send", "decision": "ask"}
ALLOWED = SEND | {"allowed_by": "person"}
ASKED = ("question", {"id": "q", "type": "approval", "category": "send"})
ANSWER = {"id": "q", "type": "approval", "times": 1, "text": "", "by": "person"}
YES = ("answer", ANSWER | {"yes": True})
NO = ("answer", ANSWER | {"yes": False})
LS = typing("ls\nls\nrm\n") | {"category": "command", "decision": "ask", "allowed_by": "person", "command": "ls"}
RETURN = ALLOWED | {"action": "key", "input": {"text": "Return"}}
TWICE = RETURN | {"input": {"text": "Return", "repeat": 2}}
BLIND = {"unreadable": True, "category": "unreadable", "decision": "ask", "allowed_by": "app_allowed"}
PASSWORD = typing("[password]") | {"category": "password"}


def intent(data, **more):
    return "intent", data | more


def outcome(status, data, **more):
    return "outcome", data | {"status": status, "result": ""} | more


def digested(*records):
    return digest(Event(seq, timestamp(), kind, fields(1) | data) for seq, (kind, data) in enumerate(records, 1))


CASES = {
    "harmless": ([intent({}), outcome("done", {})], []),
    "allowed": ([ASKED, YES, intent(ALLOWED), outcome("done", ALLOWED)], ["send done person"]),
    "not asked": ([intent(SEND, decision="allow"), outcome("done", SEND, decision="allow")], ["send done settings"]),
    "said no": ([ASKED, NO, outcome("refused", SEND)], ["send refused None"]),
    "denied by the settings": ([outcome("refused", SEND, decision="deny")], ["send refused None"]),
    "changed after the yes": ([ASKED, YES, outcome("refused", SEND)], ["send refused person"]),
    "blocked at the last moment": ([intent(ALLOWED), outcome("refused", ALLOWED)], ["send refused person"]),
    "killed in the act": ([ASKED, YES, intent(ALLOWED)], ["send unknown person"]),
    "killed during the question": ([ASKED], []),
    "cut short": ([intent(ALLOWED), outcome("interrupted", ALLOWED)], ["send unknown person"]),
    "tried twice": ([intent(ALLOWED), intent(ALLOWED), outcome("done", ALLOWED)], ["send done person"]),
    "a key tried twice": ([intent(RETURN), intent(RETURN), outcome("done", RETURN)], ["send done person"]),
    "killed in the second try at a key": ([intent(RETURN), intent(RETURN)], ["send unknown person"]),
    "a key pressed twice": ([intent(TWICE), intent(TWICE), outcome("done", TWICE)], ["send done person"] * 2),
    "only a menu was closed": ([intent(SEND), ASKED, NO, outcome("interrupted", SEND)], ["send refused None"]),
    "the same command twice": ([intent(LS), intent(LS), outcome("done", LS)], ["command done person"] * 2),
    "plain text after a command": (
        [intent(LS), intent(LS, input={"text": "more"}), outcome("done", LS)],
        ["command done person"],
    ),
    "a second command denied": (
        [intent(LS), outcome("interrupted", LS, command="rm", decision="deny", allowed_by=None)],
        ["command done person", "command refused None"],
    ),
    "a password in two parts": (
        [intent(PASSWORD), intent(PASSWORD, entered=[["PIN", "[password]"]]), outcome("done", PASSWORD)],
        ["password done settings"],
    ),
    "a blind click": (
        [intent({"unreadable": True, "category": "unreadable", "decision": "ask", "allowed_by": "app_allowed"})],
        ["unreadable unknown app_allowed"],
    ),
    "a blind Enter": ([intent(BLIND, action="key", input={"text": "ctrl+enter"})], ["unreadable unknown app_allowed"]),
    "a blind line": ([intent(BLIND | typing("[text withheld]\n"))] * 2, ["unreadable unknown app_allowed"]),
    "blind letters": ([intent(BLIND | typing("Enter")), intent(BLIND, step=2, action="key", input={"text": "a"})], []),
    "a held Enter": ([intent(ALLOWED, action="hold_key", category="unforeseen")], ["unreadable unknown person"]),
    "a line in a terminal": ([intent(typing("ls\n"), unreadable=True), intent(LS)], ["command unknown person"]),
    "a blind scroll": ([intent({"unreadable": True, "action": "scroll"})], []),
    "asked only because all is": ([intent(ALLOWED, category="every")], []),
    "damaged": ([("outcome", {}), intent(ALLOWED, step=2)], ["send unknown person"]),
}


@pytest.mark.parametrize(("records", "expected"), CASES.values(), ids=CASES)
def test_what_became_of_it(records, expected):
    assert [f"{one.category} {one.status} {one.allowed_by}" for one in digested(*records).consequences] == expected


def test_a_step_without_a_picture_gets_the_next_one_of_the_whole_screen():
    later = [("zoom", "part"), ("screenshot", "whole"), ("screenshot", "too late")]
    looks = [outcome("done", {"step": n, "action": action, "image": name}) for n, (action, name) in enumerate(later, 2)]
    (one,) = digested(intent(ALLOWED, image="before"), outcome("interrupted", ALLOWED), *looks).consequences
    assert one.image == "whole"


def test_an_app_that_got_no_input_was_not_touched():
    assert digested(intent({}), outcome("refused", {"step": 2, "app": "Bank"}), intent({"step": 3})).apps == ("Mail",)
