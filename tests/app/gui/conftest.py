import contextlib

import pytest

from app.gui.common import theme
from app.gui.common.thread_bridge import ThreadBridge
from app.session.worker import Worker


@pytest.fixture(scope="session", autouse=True)
def styled(qapp):
    theme.apply(qapp)


@pytest.fixture
def show(qtbot):
    # qtbot holds them weakly, and the collector could take one in the middle of its painting.
    windows = []

    def show(window):
        windows.append(window)
        qtbot.addWidget(window)
        with qtbot.waitExposed(window):
            window.show()
        return window

    return show


@pytest.fixture
def bridge():
    with contextlib.closing(Worker()) as worker:
        yield ThreadBridge(worker)
