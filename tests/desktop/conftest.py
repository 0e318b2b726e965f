import pytest


@pytest.fixture
def agent(notepad, start_agent):
    return start_agent()
