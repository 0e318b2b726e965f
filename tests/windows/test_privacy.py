"""The control pipe, the log's folder and the key are this user's alone."""

import contextlib
import ctypes
import re
import uuid
from ctypes import byref, c_void_p

from keyring.backends.Windows import WinVaultKeyring

from app.config import api_keys, keyring_calls
from safety.system import local_socket
from safety.system.private_files import try_lock
from safety.system.windows import named_pipe, security

advapi32 = ctypes.WinDLL("advapi32")
_DACL = 4
_KERNEL_OBJECT = 6


def admitted(handle):
    descriptor = c_void_p()
    text = ctypes.c_wchar_p()
    assert not advapi32.GetSecurityInfo(handle, _KERNEL_OBJECT, _DACL, None, None, None, None, byref(descriptor))
    assert advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, _DACL, byref(text), None)
    return re.findall(r"\(A;[^)]*;([^;)]+)\)", text.value)


def test_one_instance_answers_on_a_pipe_that_admits_only_this_user(tmp_path):
    with contextlib.closing(local_socket.Server(tmp_path)) as server:
        server.serve(lambda message, peer: peer.send({"heard": message}))
        for size in (1, 300_000):
            with contextlib.closing(local_socket.connect(tmp_path)) as peer:
                peer.send({"task": "é" * size})
                assert peer.receive() == {"heard": {"task": "é" * size}} and peer.receive() is None
        with contextlib.closing(named_pipe.connect(tmp_path, 5)) as line:
            # The built-in administrator has a short name.
            assert admitted(line.handle) in ([security._user()], ["LA"])
        assert try_lock(tmp_path / "instance.lock", shared=True) is None
    assert local_socket.connect(tmp_path) is None


def test_another_users_pipe_is_told_nothing(tmp_path, monkeypatch):
    with contextlib.closing(local_socket.Server(tmp_path)):
        monkeypatch.setattr(security, "_user", lambda: "S-1-5-21-1-2-3-4444")
        assert local_socket.connect(tmp_path) is None


def test_a_lock_that_is_being_tried_can_still_be_deleted(tmp_path):
    with try_lock(tmp_path / "lock", shared=True), try_lock(tmp_path / "lock", shared=True):
        assert try_lock(tmp_path / "lock") is None
        (tmp_path / "lock").unlink()


def test_the_key_goes_into_credential_manager(monkeypatch):
    service = f"handrail-test-{uuid.uuid4()}"
    monkeypatch.setattr(keyring_calls, "_SERVICE", service)
    monkeypatch.setattr("keyring.get_keyring", WinVaultKeyring)
    assert api_keys.ApiKeys(None).keep("anthropic", "dummy-key")
    try:
        assert api_keys.ApiKeys(None).find("anthropic") == "dummy-key"
    finally:
        WinVaultKeyring().delete_password(service, "anthropic")
