import contextlib

import pytest

from app import theme
from app.bridge import Bridge
from app.worker import Worker


@pytest.fixture(scope="session", autouse=True)
def styled(qapp):
    theme.apply(qapp)


@pytest.fixture
def show(qtbot):
    def show(window):
        qtbot.addWidget(window)
        with qtbot.waitExposed(window):
            window.show()
        return window

    return show


@pytest.fixture
def bridge():
    with contextlib.closing(Worker()) as worker:
        yield Bridge(worker)
