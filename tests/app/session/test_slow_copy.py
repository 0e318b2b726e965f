import pytest

from app.session.slow_copy import SlowCopyNotice
from safety.journal.records import Event, timestamp
from tests.app.session.test_manager import FrontEnd

CONSENT = Event(1, timestamp(), "consent", {"model": "m", "protected_folders": ["/a"]})
UNPROTECTED = Event(1, timestamp(), "consent", {"model": "m", "protected_folders": []})
COPIED = Event(2, timestamp(), "files_protected", {"folders": ["/a"], "files": 1, "bytes": 1})


@pytest.mark.parametrize(("recorded", "times"), [([CONSENT], 1), ([CONSENT, COPIED], 0), ([UNPROTECTED], 0)])
def test_only_a_copy_that_is_still_running_is_told_of_and_only_once(recorded, times):
    front_end = FrontEnd()
    notice = SlowCopyNotice(front_end, lambda: front_end.heard.append("copying"))
    for event in recorded:
        notice.on_event(event)
    for timer in front_end.timers * 2:
        timer()
    assert (front_end.heard, front_end.timers) == (["copying"] * times, [])
