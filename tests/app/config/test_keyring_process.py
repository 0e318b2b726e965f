"""The keyring as it is reached on Linux, through a process of its own."""

import json

import pytest

from app.config import secret_store

BACKEND = """
import json, os, pathlib, sys
from keyring.backend import KeyringBackend

FILE = pathlib.Path(__file__).with_name("entries.json")

class Keyring(KeyringBackend):
    priority = 5

    def get_password(self, service, username):
        print("a backend's chatter")
        return os._exit(1) if username == "crash" else json.loads(FILE.read_text()).get(username)

    def set_password(self, service, username, password):
        FILE.write_text(json.dumps({username: password, "seen": [sys.orig_argv, dict(os.environ)]}))

    def delete_password(self, service, username):
        FILE.write_text("{}")
"""


@pytest.fixture
def entries(tmp_path, monkeypatch):
    (tmp_path / "in_a_file.py").write_text(BACKEND)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "in_a_file.Keyring")
    return tmp_path / "entries.json"


def test_a_secret_goes_there_and_back_on_no_command_line_and_in_no_variable(entries):
    assert secret_store.is_available() and secret_store.write("anthropic", "dummy-sécret\n2")
    assert "dummy-s" not in str(json.loads(entries.read_text())["seen"])
    assert secret_store.read("anthropic") == "dummy-sécret\n2"
    secret_store.delete("anthropic")
    assert secret_store.read("anthropic") is None


def test_a_process_that_dies_has_no_secret(entries):
    assert secret_store.read("crash") is None
