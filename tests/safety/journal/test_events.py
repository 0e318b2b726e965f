import re

import pytest
from pydantic import ValidationError

from safety.journal import events
from safety.journal.records import Event, timestamp
from tests.support.folders import ROOT
from tests.support.journal_records import fields


def body_of(kind, data):
    return Event(1, timestamp(), kind, data).body


def test_only_the_fields_that_were_given_are_stored():
    assert events.Remark(text="Hello").as_data() == {"text": "Hello"}
    assert events.Retry(cause="Busy", seconds=2).as_data() == {"cause": "Busy", "seconds": 2}


def test_a_misspelt_field_is_not_written_and_its_value_is_not_quoted():
    with pytest.raises(ValidationError) as error:
        events.Remark(text="", txet="hunter2")
    assert "txet" in str(error.value)
    assert "hunter2" not in str(error.value)


def test_half_of_a_character_is_no_reason_to_fail():
    assert events.Remark(text="a\ud83d").as_data() == {"text": "a\ud83d"}


def test_unknown_fields_and_kinds_are_passed_over():
    assert body_of("remark", {"text": "Hello", "later": 1}) == events.Remark(text="Hello")
    assert body_of("later", {"text": "Hello"}) is None


@pytest.mark.parametrize("change", [{"step": "one"}, {"sentence": None}, {"points": [[1]]}, {"entered": 3}])
def test_a_field_of_the_wrong_type_makes_the_event_damaged(change):
    assert isinstance(body_of("intent", fields(1)), events.Intent)
    assert isinstance(body_of("intent", fields(1) | change), events.Damaged)


@pytest.mark.parametrize("body_class", [one for one in events.KINDS.values() if one is not events.Damaged])
def test_the_manual_names_every_kind_and_field(body_class):
    manual = (ROOT / "docs" / "journal.md").read_text("utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", manual))))
    assert {body_class.kind, *body_class.model_fields} <= quoted
