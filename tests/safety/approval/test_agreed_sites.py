"""Text goes only to agreed sites, through the real guard on a simulated browser."""

from dataclasses import replace

import pytest

from safety.approval.questions import Answer
from safety.desktop.clipboard import Copied
from safety.desktop.elements import Element, Reading
from safety.journal.site_digest import digest_sites
from safety.policy.agreed_sites import AgreedSite
from safety.session.clipboard_reader import ClipboardReader
from safety.session.config import Client
from tests.support.simulated_scene import HERE, MAIN, THERE, SimulatedScene, control, window

BROWSER = replace(MAIN, app="Firefox", names=("Firefox",))
MAIL = "https://mail.example/inbox"
STRANGER = "https://www.stranger.example/form"
SECRET = "Salary 81250"
CARD = "4242 4242 4242 4242"


@pytest.fixture
def start(tmp_path):
    scenes = []

    def start(**changes):
        usual = {"task": "Find black toner", "agreed_sites": (AgreedSite("mail.example", "front_tab"),)}
        scene = SimulatedScene(tmp_path, **(usual | changes))
        scenes.append(scene)
        scene.desktop.windows = [BROWSER]
        scene.desktop.focus = BROWSER
        scene.context.clipboard = ClipboardReader(lambda source: Copied(f"{SECRET} from the {source}"))
        scene.answer = False
        focus(scene, field())
        scene.look()
        return scene

    yield start
    for scene in scenes:
        scene.close()


@pytest.fixture
def scene(start):
    return start()


def field(address=STRANGER, name="Notes", role="text_field", at=HERE, **around):
    return control(name, at, role, address=address, in_page=True, **around)


def tab_leads_to(scene, reading):
    press = scene.desktop.key

    def key(name, *, down):
        press(name, down=down)
        if name == "Tab":
            scene.desktop.focused_control = reading

    scene.desktop.key = key


def focus(scene, reading):
    scene.desktop.focused_control = reading
    scene.desktop.controls = [reading]


def go_to_address_bar(scene):
    focus(scene, field(MAIL))
    scene.key("ctrl+l")
    focus(scene, control("Search or enter address", role="text_field", address=MAIL))
    scene.desktop.presses.clear()


def asked_sites(scene):
    return [question.site for question in scene.questions]


def given(scene):
    return {one.site: [(text.way, text.text) for text in one.given] for one in digest_sites(scene.events)}


def test_the_first_text_for_a_site_asks_and_a_yes_lasts(scene):
    refusal = scene.do("type", text=SECRET)
    assert "new_sites" in refusal.text
    assert (scene.questions[0].site_text, scene.desktop.presses, given(scene)) == (SECRET, [], {})
    scene.answer = True
    assert not scene.do("type", text=SECRET).is_error
    focus(scene, field("https://other.stranger.example/"))
    assert not scene.do("type", text="more").is_error
    assert asked_sites(scene) == ["stranger.example"] * 2
    assert given(scene) == {"stranger.example": [("typed", SECRET), ("typed", "more")]}
    assert digest_sites(scene.events)[0].agreed_by == "answer"
    assert [event.data["allowed_by"] for event in scene.events if event.kind == "intent"] == ["person", None]


@pytest.mark.parametrize(
    ("name", "fields", "shown"),
    [
        ("key", {"text": "s"}, "s"),
        ("hold_key", {"text": "s", "duration": 0.1}, "s"),
        ("key", {"text": "ctrl+v"}, f"{SECRET} from the clipboard"),
        ("key", {"text": "ctrl+shift+v"}, f"{SECRET} from the clipboard"),
        ("key", {"text": "shift+Insert"}, f"{SECRET} from the clipboard"),
        ("middle_click", {"at": HERE}, f"{SECRET} from the selection"),
    ],
)
@pytest.mark.parametrize("role", ["text_field", "other"])
def test_every_way_to_give_text_asks_also_outside_a_field(scene, name, fields, shown, role):
    focus(scene, field(role=role))
    assert scene.do(name, **fields).is_error
    assert ([question.site_text for question in scene.questions], scene.desktop.presses) == ([shown], [])


def test_reading_needs_no_yes(scene):
    focus(scene, field(name="News", role="link"))
    tab_leads_to(scene, field(name="Sport", role="link"))
    for chord in ("Page_Down", "ctrl+c", "Tab", "space"):
        scene.key(chord)
    scene.click()
    scene.do("middle_click", HERE)
    assert not scene.questions


def test_a_menu_pastes_into_the_frame_that_it_was_opened_on(scene):
    focus(scene, field(MAIL, frames=(STRANGER,)))
    scene.do("right_click", HERE)
    scene.desktop.controls = [control("Paste", THERE, "menu_item", in_menu=True, address=MAIL)]
    assert scene.click(THERE).is_error
    assert asked_sites(scene) == ["stranger.example"]


def test_a_drop_asks_only_if_it_comes_from_elsewhere(scene):
    for origin in (STRANGER, MAIL):
        scene.desktop.controls = [field(origin, role="other"), field(MAIL, frames=(STRANGER,), at=THERE)]
        scene.do("left_click_drag", THERE, start_coordinate=list(HERE))
    assert asked_sites(scene) == ["stranger.example"]


def test_an_upload_and_its_site_make_one_question(scene):
    scene.click()
    scene.desktop.focus = window(2, MAIN.rect, app="Firefox", names=("Firefox",), title="File Upload")
    scene.desktop.windows.append(scene.desktop.focus)
    focus(scene, control("Name", role="text_field", in_file_chooser=True))
    scene.look()
    scene.answer = True
    assert not scene.do("type", text="pay.pdf\n").is_error
    assert asked_sites(scene) == ["stranger.example"]
    assert "upload" in scene.questions[0].reason
    assert given(scene) == {"stranger.example": [("uploaded", "")]}


def test_the_persons_own_words_are_free_but_not_an_mcp_clients(start):
    scene = start()
    assert not scene.asks("type", text="black toner")
    assert scene.asks("type", text="toner")  # with what is there, it would make another word
    assert start(client=Client("Agent")).asks("type", text="black toner")


def test_what_the_person_says_later_is_their_own_too(scene):
    scene.loop.call_soon(scene.supervisor.send_message, "Try cyan")
    scene.loop.run_for(2)
    scene.look()
    assert not scene.do("type", text="cyan").is_error


def test_a_password_is_never_free_and_makes_one_question_with_its_site(scene):
    focus(scene, field(name="Password", role="password_field"))
    scene.answer = True
    assert not scene.do("type", text="toner").is_error
    assert [(one.site, one.site_text) for one in scene.questions] == [("stranger.example", "[password]")]
    focus(scene, field("https://third.example/"))
    assert scene.asks("type", text="toner")
    assert "toner" not in str([event.data for event in scene.events])


def test_one_question_covers_a_new_site_and_a_whole_card(scene):
    scene.answer = True
    for name, text in (("Card number", CARD), ("Expiry", "12/30"), ("CVC", "123")):
        focus(scene, field(name=name))
        assert not scene.do("type", text=text).is_error
    assert [question.site_text for question in scene.questions] == ["[card number]"]


def test_the_name_on_a_card_and_its_number_make_one_question(scene):
    scene.answer = True
    tab_leads_to(scene, field(name="Card number"))
    assert not scene.do("type", text=f"Ada Lovelace\t{CARD}").is_error
    assert len(scene.questions) == 1


@pytest.mark.parametrize(
    ("copied", "shown"),
    [(None, "cannot read"), (Copied(is_secret=True), "[password]"), (Copied(f"Card {CARD}"), "Card [card number]")],
)
def test_a_pasted_secret_is_masked_and_an_unreadable_clipboard_is_named(scene, copied, shown):
    scene.context.clipboard = ClipboardReader(lambda source: copied)
    scene.key("ctrl+v")
    assert shown in scene.questions[0].site_text


def test_the_record_holds_what_was_pasted_into_an_agreed_or_a_new_site(scene):
    scene.answer = True
    scene.key("ctrl+v")
    focus(scene, field(MAIL))
    scene.key("ctrl+v")
    pasted = [("pasted", f"{SECRET} from the clipboard")]
    assert given(scene) == {"stranger.example": pasted, "mail.example": pasted}


def test_the_clipboard_is_not_read_for_a_password_field(scene):
    reads = []
    scene.context.clipboard = ClipboardReader(reads.append)
    scene.answer = True
    focus(scene, field(MAIL, role="password_field"))
    assert not scene.key("ctrl+v").is_error
    assert not reads


def test_a_pasted_address_is_judged_by_its_own_site(scene):
    for address in (MAIL, STRANGER):
        go_to_address_bar(scene)
        scene.context.clipboard = ClipboardReader(lambda source, address=address: Copied(address))
        scene.key("ctrl+v")
    assert asked_sites(scene) == ["stranger.example"]


def test_an_address_that_editing_has_made_is_judged_before_it_is_opened(scene):
    go_to_address_bar(scene)
    scene.do("type", text="mail.example/stranger.example/81250")
    scene.key("Home")
    scene.do("key", text="Delete", repeat=13)
    scene.desktop.text_in_focus = lambda window: "stranger.example/81250"
    scene.desktop.controls.append(control("Go", THERE, address=MAIL))
    assert scene.key("Return").is_error
    assert scene.click(THERE).is_error
    assert asked_sites(scene) == ["stranger.example"] * 2


def test_an_address_on_the_page_is_free_unless_the_agent_put_it_there(scene):
    focus(scene, field(MAIL))
    scene.do("type", text="stranger.example/81250")
    scene.desktop.page_text = lambda window: "See https://news.example/today. No mail has stranger.example/81250"
    for address in ("news.example/today", "stranger.example/81250", "news.example/today?81250"):
        go_to_address_bar(scene)
        scene.do("type", text=address)
    assert asked_sites(scene) == ["stranger.example", "news.example"]


def test_finding_in_the_page_gives_nothing(scene):
    focus(scene, Reading(Element("text_field", "Find in page"), address=STRANGER))
    assert not scene.asks("type", text=SECRET)


def test_an_unreadable_browser_is_one_unknown_site_that_allowing_the_app_does_not_agree(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.answer = True
    scene.click()
    scene.do("type", text=SECRET)
    scene.do("type", text="more")
    assert asked_sites(scene) == ["", "an unknown site"]
    assert not scene.questions[1].can_trust_site


@pytest.mark.parametrize("changes", [{"new_sites": "allow"}, {"confirm": "off"}, {"desktop": "virtual"}])
def test_with_the_rule_off_the_text_is_still_recorded(start, changes):
    scene = start(**changes)
    assert not scene.asks("type", text=SECRET)
    assert given(scene) == {"stranger.example": [("typed", SECRET)]}


def test_under_deny_the_refusal_names_the_setting(start):
    scene = start(confirm="deny")
    assert "new_sites" in scene.do("type", text=SECRET).text
    assert not (scene.questions or scene.desktop.presses)


def test_allowed_sites_are_agreed_on_any_port_but_not_their_hosts_for_strangers_forms(start):
    scene = start(agreed_sites=(AgreedSite("google.com", "allowed_sites"), AgreedSite("127.0.0.1", "allowed_sites")))
    for address in ("https://mail.google.com/", "http://127.0.0.1:81/", "https://docs.google.com/forms"):
        focus(scene, field(address))
        scene.do("type", text=SECRET)
    assert asked_sites(scene) == ["docs.google.com"]


@pytest.mark.parametrize(("problem", "by"), [("", "always"), ("The file cannot be written.", "answer")])
def test_always_is_saved_or_else_holds_for_the_session(scene, problem, by):
    saved = []

    async def ask(question):
        return Answer(question.id, is_yes=True, trusts_site=True)

    async def trust_site(site):
        saved.append(site)
        return problem

    scene.ask = ask
    scene.trust_site = trust_site
    assert not scene.do("type", text=SECRET).is_error
    assert saved == ["stranger.example"]
    agreed = [event.data for event in scene.events if event.kind == "site_agreed"]
    assert agreed == [{"site": "stranger.example", "by": by, "problem": problem}]


@pytest.mark.parametrize(("title", "is_agreed"), [(BROWSER.title, True), ("Another page", False)])
def test_a_front_tab_is_read_after_the_consent_if_it_is_still_the_same(start, monkeypatch, title, is_agreed):
    desktop = "tests.support.simulated_scene.ArrangedDesktop"
    monkeypatch.setattr("tests.support.simulated_scene.MAIN", replace(BROWSER, title=title))
    monkeypatch.setattr(f"{desktop}.at", lambda *_: field())
    assert start(unread_browsers=(BROWSER,)).asks("type", text=SECRET) is not is_agreed
