"""A keyring in memory."""

import keyring
from keyring.backend import KeyringBackend

from safety.system import platforms


def use_memory_keyring(monkeypatch):
    """Returns its entries, by account."""
    entries = {}

    class MemoryKeyring(KeyringBackend):
        priority = 5

        def get_password(self, service, username):
            return entries.get(username)

        def set_password(self, service, username, password):
            entries[username] = password

        def delete_password(self, service, username):
            del entries[username]

    monkeypatch.setattr(keyring, "get_keyring", MemoryKeyring)
    monkeypatch.setattr(platforms, "HAS_LARGE_KEYRING_CLIENT", False)  # another process would not see it
    return entries
