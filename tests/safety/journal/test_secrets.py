import contextlib

from safety.journal.secrets import PASSWORD, WITHHELD, Secrets
from safety.journal.writer import SessionLog


def test_a_short_password_is_replaced_only_as_a_word_and_placeholders_stay_whole():
    secrets = Secrets()
    for secret in ("ab", "password"):
        secrets.add(secret, PASSWORD)
    assert secrets.scrub(secrets.scrub("a table, ab, password")) == f"a table, {PASSWORD}, {PASSWORD}"


def test_a_text_is_withheld_until_its_field_is_known():
    secrets = Secrets()
    secrets.suspect("ada\thunter2\n")
    secrets.clear("ada")
    assert secrets.as_logged("ada\thunter2\n") == f"ada\t{WITHHELD}\n"
    assert secrets.scrub_suspects("ada has hunter2") == f"ada has {WITHHELD}"


def test_a_stand_in_for_a_key_does_not_damage_the_record(tmp_path):
    with contextlib.closing(SessionLog(tmp_path / "journal", "task", ["a", "long-enough-key"], print)) as log:
        assert log.redact("ask long-enough-key") == "ask [API key]"
