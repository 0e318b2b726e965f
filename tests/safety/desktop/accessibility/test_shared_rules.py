"""One suite of trees for all readers. Each case is written once, and expects the same reading from every system."""

from dataclasses import replace

import pytest

from safety.actions.keys import parse_chord
from safety.desktop.elements import Element, Reading, Selection
from tests.safety.desktop.accessibility.fake_atspi import AtspiProgram
from tests.safety.desktop.accessibility.fake_macos import MacProgram
from tests.safety.desktop.accessibility.fake_windows import MsaaProgram, UiaProgram
from tests.safety.desktop.accessibility.trees import part

PROGRAMS = {"atspi": AtspiProgram, "uia": UiaProgram, "msaa": MsaaProgram, "macos": MacProgram}
SHOP = "https://shop.example/cart"
IN_SHOP = {"address": SHOP, "in_page": True}


@pytest.fixture(params=PROGRAMS)
def show(request):
    return PROGRAMS[request.param]


def only_on(*systems):
    return pytest.mark.parametrize("show", systems, indirect=True)


def window(*parts):
    return part("window", "Orders", *parts)


def page(*parts, address=SHOP):
    return part("page", "Shop", *parts, value=address)


def browser(*parts):
    return window(page(*parts))


def button(name, **facts):
    return part("button", name, **facts)


def text(words):
    return part("text", words)


def drop_down(*names, selected):
    options = [part("option", name, is_selected=name == selected) for name in names]
    return part("drop_down", "Action", part("options", "", *options, is_hidden=True))


def plain(reading):
    """Without ids, places and the evidence about a page, which are checked apart."""
    if not isinstance(reading, Reading):
        return reading

    def bare(element):
        return element and replace(element, id="", rect=None)

    beside = tuple(map(bare, reading.beside))
    return replace(reading, page=None, element=bare(reading.element), triggered=bare(reading.triggered), beside=beside)


def press(program, keys, focus):
    return plain(program.in_focus(focus, parse_chord(keys)))


def triggered(program, keys, focus):
    """The name of the other control that the keys press."""
    reading = press(program, keys, focus)
    return reading.triggered and reading.triggered.name if isinstance(reading, Reading) else reading


class TestControls:
    @pytest.mark.parametrize(
        ("kind", "element"),
        [
            ("button", Element("button", "Go")),
            ("link", Element("link", "Go")),
            ("checkbox", Element("checkbox", "Go")),
            ("radio", Element("checkbox", "Go")),
            ("drop_down", Element("button", "Go", opens_menu=True)),
            ("field", Element("text_field", "Go")),
            ("text_area", Element("text_field", "Go", is_multiline=True)),
            ("password", Element("password_field", "Go")),
        ],
    )
    def test_each_has_its_role_in_a_program_and_in_a_page(self, show, kind, element):
        control = part(kind, "Go")
        program = show(window(control))
        assert plain(program.at(control)) == plain(program.in_focus(control)) == Reading(element)
        program = show(browser(control))
        assert plain(program.at(control)) == plain(program.in_focus(control)) == Reading(element, **IN_SHOP)

    def test_a_tab_is_not_taken_for_the_text_on_it_or_for_a_radio_button(self, show):
        words = text("General")
        assert plain(show(window(part("tab", "General", words))).at(words)) == Reading(Element("tab", "General"))

    def test_each_has_its_own_id_and_place(self, show):
        controls = [button("Go"), button("Go")]
        program = show(window(*controls))
        first, second = (program.at(control).element for control in controls)
        assert [first.rect, second.rect] == [control.rect for control in controls]
        assert program.in_focus(controls[0]).element.id == first.id != second.id

    def test_a_click_on_an_icon_is_one_on_its_button(self, show):
        icon = part("image")
        program = show(browser(part("button", "Delete", part("group", "", icon))))
        assert plain(program.at(icon)) == Reading(Element("button", "Delete"), **IN_SHOP)

    def test_an_unnamed_button_takes_the_words_inside_it_or_its_tooltip(self, show):
        worded = part("button", "", text("Place order"))
        tipped = button("", help="Remove item")
        bare = button("")
        program = show(window(worded, tipped, bare))
        names = [plain(program.at(control)).element for control in (worded, tipped, bare)]
        assert names == [Element("button", name) for name in ("Place order", "Remove item", "")]

    def test_a_tooltip_beside_a_name_is_a_hint(self, show):
        control = button("OK", help="Sends the order")
        assert plain(show(window(control)).at(control)).element == Element("button", "OK", hints="Sends the order")

    def test_a_field_gives_its_text_and_is_never_named_after_it(self, show):
        field = part("field", "my diary", value="my diary")
        program = show(window(field))
        assert (program.in_focus(field).element.name, program.text_in(field)) == ("", "my diary")

    def test_a_drop_down_with_a_field_inside_takes_text(self, show):
        box = part("editable_drop_down", "", part("field"), value="notepad")
        assert plain(show(window(box)).at(box)) == Reading(Element("text_field", ""))

    def test_a_password_is_never_fetched(self, show):
        password = part("password", "PIN", value="hunter2")
        answer = button("OK", is_default=True)
        program = show(part("dialog", "Sign in", password, answer))
        readings = [program.at(password), press(program, "Return", password), program.at(answer)]
        assert program.text_in(password) is None
        assert [reading.element.role for reading in readings] == ["password_field", "password_field", "button"]
        assert password not in program.values_read

    def test_words_in_a_page_are_read_with_the_rest_of_their_line(self, show):
        words = text("everything")
        program = show(browser(part("group", "", text("Erase "), words)))
        assert plain(program.at(words)) == Reading(Element("other", "Erase everything"), **IN_SHOP)

    def test_a_pages_list_is_only_layout(self, show):
        words = text("Erase everything")
        program = show(browser(part("list", "", part("item", "", words))))
        assert plain(program.at(words)) == Reading(Element("other", "Erase everything"), **IN_SHOP)

    def test_a_programs_row_is_an_item(self, show):
        words = text("Invoice 7")
        program = show(window(part("list", "", part("item", "", words))))
        assert plain(program.at(words)) == Reading(Element("other", "Invoice 7", is_item=True))

    def test_selected_rows_are_named_and_counted(self, show):
        rows = [part("item", f"Invoice {number}", is_selected=number > 0) for number in range(26)]
        selection = show(window(part("list", "", *rows))).selection(rows[1])
        assert selection == Selection(tuple(row.name for row in rows[1:21]), 25)


class TestWhatCannotBeRead:
    def test_a_surface_that_the_program_paints_exposes_nothing(self, show):
        surface = part("surface")
        assert show(window(surface, button("Go"))).at(surface) == "nothing_exposed"

    def test_a_picture_without_words_in_a_page_exposes_nothing(self, show):
        picture = part("image")
        assert show(browser(picture, button("Go"))).at(picture) == "nothing_exposed"

    def test_a_page_that_is_not_built_yet_exposes_nothing(self, show):
        empty = page()
        assert show(window(empty)).at(empty) == "nothing_exposed"

    def test_a_program_that_does_not_answer_is_reported(self, show):
        control = button("Go")
        program = show(window(control))
        program.is_hung = True
        assert program.at(control) == program.in_focus(control) == "no_answer"


class TestPages:
    def test_a_control_in_frames_has_the_pages_address_and_theirs(self, show):
        pay = button("Pay")
        program = show(browser(page(page(pay, address="https://card.example/"), address="https://pay.example/")))
        frames = ("https://card.example/", "https://pay.example/")
        assert plain(program.at(pay)) == Reading(Element("button", "Pay"), frames=frames, **IN_SHOP)

    def test_the_browsers_own_control_has_the_address_but_is_not_in_the_page(self, show):
        back = button("Back")
        program = show(window(back, page(text("Welcome"))))
        assert plain(program.at(back)) == Reading(Element("button", "Back"), address=SHOP)


class TestEnterInAPage:
    @pytest.mark.parametrize("kind", ["field", "password", "checkbox", "radio", "drop_down"])
    def test_it_submits_the_form(self, show, kind):
        control = part(kind, "Name")
        form = part("form", "", part("group", "", control), button("Place order", is_default=True))
        reading = press(show(browser(button("Help"), form)), "Return", control)
        assert (reading.triggered, reading.in_page) == (Element("button", "Place order"), True)

    def test_it_submits_only_the_form_that_holds_the_field(self, show):
        field = part("field", "Words")
        order = part("form", "", part("field", "Name"), button("Place order", is_default=True))
        program = show(browser(order, part("form", "", field, button("Search", is_default=True))))
        assert triggered(program, "Return", field) == "Search"

    def test_in_a_text_area_it_submits_only_with_ctrl(self, show):
        notes = part("text_area", "Notes")
        program = show(browser(part("form", "", notes, button("Post", is_default=True))))
        assert [triggered(program, keys, notes) for keys in ("Return", "ctrl+Return", "a")] == [None, "Post", None]

    def test_on_a_button_it_presses_only_that(self, show):
        other = button("Help")
        program = show(browser(part("form", "", other, button("Place order", is_default=True))))
        assert press(program, "Return", other) == Reading(Element("button", "Help"), **IN_SHOP)

    def test_in_a_chat_box_it_presses_the_last_button_of_the_row(self, show):
        box = part("field", "Message")
        program = show(browser(part("row", "", box, button("Emoji"), button("Send")), button("Leave")))
        beside = (Element("button", "Emoji"), Element("button", "Send"))
        expected = Reading(Element("text_field", "Message"), triggered=beside[1], beside=beside, **IN_SHOP)
        assert press(program, "Return", box) == expected

    def test_among_several_buttons_it_presses_the_default_and_a_mac_does_not_guess_which(self, show):
        field = part("field", "Name")
        program = show(browser(part("form", "", field, button("Help"), button("Pay", is_default=True), button("Back"))))
        assert triggered(program, "Return", field) == ("nothing_exposed" if show is MacProgram else "Pay")

    @only_on("uia", "msaa", "macos")
    def test_a_form_that_the_browser_does_not_report_is_still_submitted(self, show):
        field = part("field", "Name")
        program = show(browser(part("group", "", part("group", "", field), button("Pay", is_default=True))))
        assert triggered(program, "Return", field) == "Pay"


class TestChoices:
    @pytest.mark.parametrize("around", [window, browser])
    def test_an_arrow_key_chooses_the_next_radio_button(self, show, around):
        radios = [part("radio", name) for name in ("Keep", "Archive", "Delete account")]
        program = show(around(part("group", "", *(part("group", "", radio) for radio in radios)), part("radio", "No")))
        chosen = [triggered(program, keys, radios[0]) for keys in ("Down", "Right", "Up", "Left", "Tab")]
        assert chosen == ["Archive", "Archive", "Delete account", "Delete account", None]

    @pytest.mark.parametrize(
        ("keys", "chosen"),
        [("Down", "Delete account"), ("Up", "Keep"), ("Home", "Keep"), ("End", "Export"), ("e", "Export"), ("x", None)],
    )
    def test_a_key_chooses_in_a_closed_drop_down(self, show, keys, chosen):
        box = drop_down("Keep", "Archive", "Delete account", "Export", selected="Archive")
        assert triggered(show(browser(box)), keys, box) == chosen

    def test_an_arrow_key_stops_at_the_end_of_a_drop_down(self, show):
        box = drop_down("Delete account", "Keep", selected="Keep")
        assert triggered(show(browser(box)), "Down", box) is None

    @only_on("uia", "msaa", "macos")
    @pytest.mark.parametrize(("selected", "keys"), [("190", "Down"), ("0", "End"), ("0", "x")])
    def test_a_drop_down_that_is_too_long_to_read_is_not_guessed_at(self, show, selected, keys):
        box = drop_down(*map(str, range(200)), selected=selected)
        assert triggered(show(browser(box)), keys, box) == "nothing_exposed"


class TestDialogs:
    def test_an_answer_comes_with_the_title_and_message_but_not_with_what_was_typed(self, show):
        answer = button("Yes")
        message = part("group", "", text("Delete 3 files?"), text("This cannot be undone."))
        program = show(part("dialog", "Orders", message, part("field", "Reason", value="private"), answer))
        question = "Orders Delete 3 files? This cannot be undone."
        assert plain(program.at(answer)) == Reading(Element("button", "Yes"), question=question)

    def test_a_pages_dialog_is_one_too(self, show):
        answer = button("Yes")
        program = show(browser(text("Welcome"), part("dialog", "Cart", text("Place the order?"), answer)))
        expected = Reading(Element("button", "Yes"), question="Cart Place the order?", **IN_SHOP)
        assert plain(program.at(answer)) == expected

    def test_a_page_of_settings_asks_nothing_but_its_title(self, show):
        answer = button("OK")
        boxes = [part("checkbox", f"Option {number}") for number in range(5)]
        program = show(part("dialog", "Settings", text("Delete old mail"), *boxes, answer))
        assert program.at(answer).question == "Settings"

    @pytest.mark.parametrize("kind", ["field", "checkbox", "drop_down"])
    def test_enter_presses_the_default_button(self, show, kind):
        control = part(kind, "Reason")
        program = show(part("dialog", "Orders", control, button("Cancel"), button("Delete", is_default=True)))
        assert [triggered(program, keys, control) for keys in ("Return", "Tab")] == ["Delete", None]

    def test_enter_triggers_nothing_else_on_the_default_button_or_in_a_text_area(self, show):
        notes = part("text_area", "Notes")
        default = button("Delete", is_default=True)
        program = show(part("dialog", "Orders", notes, default))
        assert [triggered(program, "Return", focus) for focus in (notes, default)] == [None, None]

    def test_enter_on_another_button_presses_that_one_except_on_a_mac(self, show):
        cancel = button("Cancel")
        program = show(part("dialog", "Orders", cancel, button("Delete", is_default=True)))
        assert triggered(program, "Return", cancel) == ("Delete" if show is MacProgram else None)

    @only_on("uia", "msaa")
    def test_a_default_button_that_windows_does_not_mark_is_not_taken_for_none(self, show):
        field = part("field", "Reason")
        assert triggered(show(part("dialog", "Orders", field, button("Delete"))), "Return", field) == "nothing_exposed"

    def test_a_file_chooser_is_known_from_its_name_field(self, show):
        field = part("field", "Name")
        files = part("list", "", part("item", "taxes.pdf"))
        program = show(part("file_chooser", "Save As", text("Folder"), files, field, button("Save", is_default=True)))
        save = Element("button", "Save")
        expected = Reading(Element("text_field", "Name"), question="Save As", in_file_chooser=True, triggered=save)
        assert press(program, "Return", field) == expected

    def test_enter_in_a_programs_field_comes_with_the_buttons_in_its_row(self, show):
        field = part("field")
        program = show(window(part("row", "", field, button("Send")), button("Delete")))
        assert press(program, "Return", field) == Reading(
            Element("text_field", ""), beside=(Element("button", "Send"),)
        )


class TestShortcuts:
    @only_on("atspi", "uia", "msaa")
    def test_a_mnemonic_needs_alt_only_in_a_field(self, show):
        box = part("checkbox", "Remember")
        field = part("field", "Reason")
        program = show(part("dialog", "Orders", box, field, button("Send", mnemonic="s")))
        cases = [("alt+s", field), ("s", field), ("s", box), ("alt+x", box)]
        assert [triggered(program, *case) for case in cases] == ["Send", None, "Send", None]

    @only_on("atspi", "uia", "msaa")
    def test_a_pages_access_key_works_out_of_sight(self, show):
        field = part("field", "Name")
        program = show(browser(field, button("Publish", mnemonic="p", is_hidden=True)))
        assert triggered(program, "alt+p", field) == "Publish"

    @only_on("uia", "msaa")
    def test_a_search_for_a_mnemonic_that_was_cut_short_is_not_taken_for_none(self, show):
        field = part("field", "Name")
        program = show(window(field, *(button("Go") for _ in range(200))))
        assert triggered(program, "alt+s", field) == "nothing_exposed"

    def test_an_accelerator_names_its_menu_item(self, show):
        field = part("field", "Name")
        program = show(window(part("menu_bar", "", part("menu_item", "Delete order", accelerator="d")), field))
        assert [triggered(program, keys, field) for keys in ("ctrl+d", "ctrl+j")] == ["Delete order", None]


class TestMenus:
    @pytest.fixture
    def items(self):
        return [
            part("menu_item", "Copy", is_selected=True),
            part("menu_item", "Delete"),
            part("submenu_item", "Send To"),
            part("menu_item", "Publish", mnemonic="b"),
        ]

    @pytest.fixture
    def program(self, show, items):
        return show(window(part("field", "Name")), part("menu", "", *items))

    def test_an_item_is_in_the_menu_and_may_open_another(self, program, items):
        assert plain(program.at(items[1])) == Reading(Element("menu_item", "Delete"), in_menu=True)
        assert plain(program.at(items[2])) == Reading(Element("menu_item", "Send To", opens_menu=True), in_menu=True)

    def test_enter_presses_the_highlighted_item(self, program, items):
        assert press(program, "Return", items[0]) == Reading(Element("menu_item", "Copy"), in_menu=True)

    def test_a_letter_goes_to_the_item_that_starts_with_it(self, program, items):
        assert [triggered(program, keys, items[0]) for keys in ("d", "x")] == ["Delete", None]

    @only_on("atspi", "uia", "msaa")
    def test_a_letter_goes_first_to_the_item_with_that_mnemonic(self, program, items):
        assert [triggered(program, keys, items[0]) for keys in ("b", "p")] == ["Publish", None]

    def test_a_menu_bar_is_no_open_menu(self, show):
        entry = part("submenu_item", "File")
        program = show(window(part("menu_bar", "", entry)))
        assert plain(program.at(entry)) == Reading(Element("menu_item", "File", opens_menu=True))
