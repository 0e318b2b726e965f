import pytest

from safety.policy.own_words import OwnWords
from safety.policy.site_names import (
    UNKNOWN_SITE,
    WEB_SEARCH,
    can_be_listed,
    is_bare_host,
    site_of_entry,
    site_of_page,
    site_of_typed,
    sites_named_in,
)


@pytest.mark.parametrize(
    ("address", "site"),
    [
        ("https://mail.example.co.uk/inbox", "example.co.uk"),
        ("https://ada.github.io/", "ada.github.io"),
        ("https://mail.google.com/", "google.com"),
        ("https://docs.google.com/forms/d/1", "docs.google.com"),
        ("https://ada.typeform.com/to/1", "ada.typeform.com"),
        ("https://BÜCHER.example./", "xn--bcher-kva.example"),
        ("http://shop.localhost:8000/", "shop.localhost"),
        ("http://localhost:8000/", "localhost:8000"),
        ("https://intranet/", "intranet:443"),
        ("http://127.0.0.1:81/", "127.0.0.1:81"),
        ("http://[::1]:81/", "[::1]:81"),
        ("blob:https://shop.example/1", "shop.example"),
        ("file:///saved/page.html?q=1#top", "file:///saved/page.html"),
        ("moz-extension://abc/popup.html", "moz-extension://abc"),
        ("about:preferences", None),
        ("chrome://settings/", None),
        ("about:blank", UNKNOWN_SITE),
        ("data:text/html,<input>", UNKNOWN_SITE),
        (None, UNKNOWN_SITE),
    ],
)
def test_the_site_of_a_page(address, site):
    assert site_of_page(address) == site


def test_a_field_belongs_to_the_nearest_frame_that_has_a_host():
    assert site_of_page("https://shop.example/", ("https://pay.example/card",)) == "pay.example"
    assert site_of_page("https://shop.example/", ("about:srcdoc", "https://ads.example/")) == "ads.example"
    assert site_of_page("https://shop.example/", ("about:blank",)) == "shop.example"


@pytest.mark.parametrize(
    ("line", "site"),
    [
        ("shop.example/?q=two words", "shop.example"),
        ("shop.example?q=1", "shop.example"),
        ("shop.example@evil.example/", "evil.example"),
        ("https://shop.example:pw@evil.example", "evil.example"),
        ("https://shop.example.evil.example/", "evil.example"),
        ("https://shop.example%2eevil.example/", "evil.example"),
        ("https://shop.example。evil.example/", "evil.example"),
        ("https://evil.example\\@shop.example/", "evil.example"),
        ("https://evil.example#@shop.example/", "evil.example"),
        ("HTTPS:evil.example/x", "evil.example"),
        ("view-source:https://evil.example/x", "evil.example"),
        ("about:reader?url=https%3A%2F%2Fevil.example%2Fx", "evil.example"),
        ("localhost:8000/x", "localhost:8000"),
        ("shop.example salary 81250", WEB_SEARCH),
        ("? shop.example/salary", WEB_SEARCH),
        ("shop.example:salary", WEB_SEARCH),
        ("salary.81250", WEB_SEARCH),
        ("salary", WEB_SEARCH),
        ("about: my salary", WEB_SEARCH),
        ("/ my salary", UNKNOWN_SITE),
        ("data:text/html,<img src=//evil.example/x>", UNKNOWN_SITE),
        ("about:preferences", None),
        ("file:///saved/page.html", None),
        ("file:///saved/page.html?salary", "file:///saved/page.html"),
    ],
)
def test_where_the_address_bar_sends_a_line(line, site):
    assert site_of_typed(line) == site


def test_a_bare_host_has_nothing_before_or_after_it():
    assert all(map(is_bare_host, ("news.example", "https://www.news.example/", "localhost:8000")))
    assert not any(map(is_bare_host, ("news.example/a", "news.example?a", "a@news.example", "salary", "a.b c")))


def test_a_task_names_sites_but_not_by_a_mail_address_or_a_file():
    task = "Mail report.zip and a.pdf to ada@mail.example, e.g. from (www.Shop.example/cart) or http://localhost:81."
    assert sites_named_in(task) == ["shop.example", "localhost:81"]


def test_an_entry_in_the_settings_means_its_site():
    assert site_of_entry("https://mail.shop.example/inbox") == "shop.example"
    assert all(map(can_be_listed, ("shop.example", "localhost:81", "[::1]:80", "docs.google.com", WEB_SEARCH)))
    assert not any(map(can_be_listed, (UNKNOWN_SITE, "file:///saved/page.html", "amazon", "a@b.example")))


@pytest.mark.parametrize(
    ("text", "is_own"),
    [
        ("Black toner, 2", True),
        ("トナー", True),
        ("toner prices", False),
        ("ton", False),
        ("2,2", False),
        ("...--", False),
        ("hunter2", False),
        ("4242", False),
    ],
)
def test_only_whole_words_that_are_no_secret_are_the_persons_own(text, is_own):
    task = "Buy 2 black toner with 4242 4242 4242 4242. My password is hunter2. 黒いトナーを買う"
    assert OwnWords().with_text(task).make_up(text) is is_own
