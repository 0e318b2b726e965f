from pathlib import Path

import pytest

from tests.support.waiting import wait_for


@pytest.fixture
def cause(tmp_path, monkeypatch):
    """Makes a fault happen inside the interlock, where Wine cannot bring it about. To be asked for before the agent."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("faults")))
    monkeypatch.setenv("TMP", str(tmp_path))

    def cause(fault):
        # Only names are used, since Windows lets no file be read or deleted that the other side has open.
        (tmp_path / f"{fault}.wanted").touch()
        wait_for((tmp_path / f"{fault}.done").exists, "the fault")

    return cause
