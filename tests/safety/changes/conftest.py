import contextlib

import pytest

from tests.support.protected_folder import ProtectedFolder


@pytest.fixture
def folder(tmp_path):
    files = {"notes.txt": "first", "bill.pdf": "a bill", "old/a.txt": "a", "old/b.txt": "bb"}
    with contextlib.closing(ProtectedFolder(tmp_path, files)) as folder:
        yield folder
