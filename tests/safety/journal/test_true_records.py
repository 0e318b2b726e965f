"""Questions, summaries and exports state only what Handrail knows."""

import contextlib
import json
import re
import shutil

import pytest

from app.history.export import export, words
from app.history.export.typed_text import TypedTextRemover
from app.history.log_rows import LogRows
from safety.desktop.elements import Selection
from safety.desktop.protocols import Clicked
from safety.geometry import Point
from safety.journal.digest import digest
from safety.journal.reader import Journal
from safety.journal.records import Event, timestamp
from safety.journal.secrets import shorten_withheld
from safety.policy.concerns import launch
from tests.support.folders import FIXTURES
from tests.support.journal_records import fields, typing
from tests.support.simulated_scene import HERE, MAIN, THERE, SimulatedScene, control, window


@pytest.fixture
def scene(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path / "journal")) as scene:
        yield scene


def stakes(scene):
    return dict(words.stakes(digest(scene.events).consequences[-1]))


def focus_on(scene, front, field):
    scene.desktop.windows = list({MAIN: None, front: None})
    scene.desktop.focus = front
    scene.desktop.focused_control = field
    scene.look()


def test_a_replace_names_its_file_and_no_name_typed_earlier(scene):
    focus_on(scene, window(2, (0, 0, 99, 99)), control("", role="text_field", question="Rename"))
    scene.do("type", text="notes")
    focus_on(scene, MAIN, control("Location", role="text_field"))
    scene.do("type", text="/backup")
    focus_on(scene, window(3, (0, 100, 99, 60)), control("Cancel"))
    scene.desktop.controls = [control("Replace", question='Replace the existing file "a.txt"?')]
    scene.click()
    assert stakes(scene) == {"The program said": 'Replace the existing file "a.txt"?'}
    assert scene.questions[-1].entered == ()


def test_an_order_lists_its_own_sites_fields_only(scene):
    fields = {
        "Search": {"in_page": True, "address": "https://search.example/"},
        "Address": {"address": "https://shop.example/"},
        "Name": {"in_page": True, "address": "https://shop.example/details"},
    }
    for name, around in fields.items():
        scene.desktop.focused_control = control(name, role="text_field", **around)
        scene.do("type", text=name.lower())
    scene.desktop.controls = [control("Place order", in_page=True, address="https://shop.example/review")]
    scene.click()
    assert stakes(scene) == {"Name": "name"}


@pytest.mark.parametrize(
    ("selected", "shown"),
    [
        (Selection(("a", "b", "c"), 3), {"Selected (3)": "a, b, c"}),
        (Selection(("a", "b"), 500), {"Selected (500)": "a, b, and 498 more"}),
        (Selection((), 3), {"Selected (3)": "The names cannot be read"}),
        (Selection(("a", "b"), None), {"Selected, as far as can be read": "a, b"}),
        (Selection(), {}),
    ],
)
def test_a_deletion_claims_a_count_only_where_it_was_read(selected, shown, scene):
    scene.desktop.selected = selected
    scene.key("Delete")
    assert stakes(scene) == shown | {"Effect": scene.questions[0].reason}
    assert (scene.questions[0].selected, scene.questions[0].selected_count) == (selected.names, selected.count)


def test_the_summary_and_every_export_say_who_refused(scene, tmp_path):
    scene.desktop.controls = [control("Send")]
    for scene.answer in (False, "silence", "nobody"):
        scene.click()
    scene.key("ctrl+alt+shift+k")
    scene.key("hyperspace")
    scene.answer = True
    scene.meanwhile = lambda: scene.desktop.pending.append(Clicked(Point(5, 5), True))
    scene.click()
    refusers = ["person", "timeout", "nobody", "rules", "circumstances", "circumstances"]
    log = LogRows(scene.events)
    assert [row.refused_by for row in log.rows if row.status == "refused"] == refusers
    verdicts = [words.verdict(one) for one in digest(scene.events).consequences]
    assert verdicts == ["Refused by you", "Not answered in time", "Nobody could be asked", "Could not be done"]
    assert digest(scene.events).apps == ()

    with contextlib.closing(Journal(tmp_path / "journal")) as journal:
        assert [one.refused_by for one in reversed(journal.consequences())] == [*refusers[:3], "circumstances"]
        for kind in ("html", "csv", "jsonl"):
            export(journal, "last", kind, tmp_path / kind, with_content=False)
    assert "Refused by you: 1  ·  Not answered in time: 1" in (tmp_path / "html").read_text("utf-8")
    assert all(f'""refused_by"": ""{by}""' in (tmp_path / "csv").read_text("utf-8") for by in refusers)
    counts = json.loads((tmp_path / "jsonl").read_text("utf-8").splitlines()[0])["refusals"]
    assert counts == {by: refusers.count(by) for by in refusers}


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_journal_says_who_refused_too(version, tmp_path):
    shutil.unpack_archive(FIXTURES / f"journals/version-{version}.zip", tmp_path / "old")
    with contextlib.closing(Journal(tmp_path / "old")) as journal:
        events = journal.events(journal.sessions()[-1].id)
    assert words.verdict(digest(events).consequences[-1]) == "Refused by you"
    assert LogRows(events).refusals()["person"] == 1


def test_a_started_program_is_named_but_not_in_an_export_without_content():
    data = fields(1, **typing("/opt/zork\n"), category="command", why=launch("/opt/zork").reason)
    event = Event(1, timestamp(), "intent", data)
    (started,) = digest([event]).consequences
    assert "/opt/zork" in dict(words.stakes(started))["Effect"]
    remover = TypedTextRemover([event])
    assert "zork" not in str([remover.event(event), remover.consequence(started)])


def test_a_dialogs_words_are_logged_without_secrets(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.do("type", text="hunter2")
    scene.desktop.unreadable = None
    scene.desktop.controls = [control("Pay", question="Pay with 4111 1111 1111 1111 and the code hunter2?")]
    scene.click()
    assert stakes(scene)["The program said"] == "Pay with [card number] and the code [text withheld]?"
    assert not re.search("4111 1111|hunter2", json.dumps([event.data for event in scene.events]))


@pytest.mark.parametrize("kind", ["html", "csv", "jsonl"])
def test_an_export_without_content_lacks_a_dialog_that_rewrites_typed_text(kind, scene, tmp_path):
    scene.desktop.focused_control = control("Amount", role="text_field")
    scene.do("type", text="12750")
    scene.desktop.controls = [control("Pay", question="Pay $12,750.00?")]
    scene.click()
    with contextlib.closing(Journal(tmp_path / "journal")) as journal:
        for with_content in (True, False):
            export(journal, "last", kind, tmp_path / f"{with_content}", with_content=with_content)
            assert ("12,750" in (tmp_path / f"{with_content}").read_text("utf-8")) == with_content


def test_a_shortcut_does_not_name_the_button_that_merely_has_the_focus(scene):
    scene.desktop.focused_control = control("Place order")
    assert scene.key("ctrl+q").text == "OK: Pressed Ctrl+Q in Shop."


def test_typing_that_was_cut_short_is_logged_in_plain_words(scene):
    scene.desktop.focused_control = control("Name", role="text_field")
    scene.person_later(0.3, Clicked(Point(5, 5), True))
    assert scene.do("type", text="Ada\tLovelace\tLondon\tEngland\n").status == "interrupted"
    assert LogRows(scene.events).rows[-1].sentence.startswith("Type 'Ada⇥[the rest is not recorded]' into")
    assert "[text withheld]" not in json.dumps([event.data for event in scene.events])


def test_an_older_records_runs_are_shortened_too():
    old = "Type 'Ada⇥[text withheld]⇥[text withheld]↵[text wit…' in Calc"
    assert shorten_withheld(old) == "Type 'Ada⇥[several texts withheld]' in Calc"
    assert shorten_withheld(old, is_cut_short=True) == "Type 'Ada⇥[the rest is not recorded]' in Calc"


@pytest.mark.parametrize("way", ["one text", "field by field", "key by key"])
def test_a_code_typed_in_an_unreadable_app_is_in_no_question_and_no_record(way, scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.desktop.controls = [control("Place order")]
    match way:
        case "one text":
            scene.do("type", text="4111111111111111\t12/30\t§737")
        case "field by field":
            for text in ("4111111111111111", "12/30", "§737"):
                scene.do("type", text=text)
            scene.desktop.ocr_text = "CVC §737"
            scene.desktop.controls.append(control("§737", THERE))
            scene.click(THERE)
        case "key by key":
            for key in "§737":
                scene.key(key)
    scene.click(HERE)
    shown = [{**vars(question), "picture": None} for question in scene.questions]
    assert "§" not in str([shown, [event.data for event in scene.events]])
    assert "[text withheld]" in scene.questions[-1].entered[0][1]


def test_a_long_message_in_an_unreadable_app_is_shown(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.desktop.controls = [control("Send")]
    message = "Dear Grace, the parts that you asked about will reach you on Monday morning."
    scene.do("type", text=f"4921\t{message}")
    scene.click()
    assert scene.questions[-1].entered == (("In Shop", f"[text withheld] {message}"),)


def test_enter_between_withheld_texts_is_still_listed(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.do("type", text="one\ntwo")
    assert [one.category for one in digest(scene.events).consequences] == ["unreadable"]
