from pathlib import Path

import pytest

from tests.desktop.conftest import start_agent  # noqa: F401
from tests.support.waiting import wait_for


@pytest.fixture
def cause(tmp_path, monkeypatch):
    """Makes a fault happen inside the interlock, where Wine cannot bring it about. To be asked for before the agent."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("faults")))
    monkeypatch.setenv("TMP", str(tmp_path))

    def cause(fault):
        (tmp_path / "draft").write_text(fault)
        wanted = (tmp_path / "draft").replace(tmp_path / "fault")
        wait_for(lambda: not wanted.exists(), "the fault")

    return cause
