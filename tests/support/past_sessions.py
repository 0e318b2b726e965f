"""Past sessions, written through the real log."""

import contextlib
import io

from PIL import Image

from app.config import paths
from safety.geometry import Size
from safety.journal import events
from safety.journal.writer import SessionLog
from safety.session.state import Ending
from safety.supervisor import record_ending
from safety.view.picture import Picture
from tests.support.session_config import config

FINISHED = Ending("finished", None, "That is done.")


def picture(*white_boxes, ground=None):
    image = ground.copy() if ground else Image.new("RGB", (1280, 720))
    output = io.BytesIO()
    for box in white_boxes:
        image.paste("white", box)
    image.save(output, "JPEG", quality=80)
    return Picture(output.getvalue(), Size(*image.size))


class PastSession:
    def __init__(self, log):
        self.log = log
        self.id = log.id
        self._steps = 0

    def act(self, sentence, *, status="done", before=None, after=None, answer=None, **details):
        """With a status of None, the process dies after the intent. `answer` is the person's, to a question."""
        self._steps += 1
        step = {"step": self._steps, "sentence": sentence, "action": "left_click", "input": {}, "app": "Mail"}
        step |= {"points": [[640, 360]]} | details
        if answer is not None:
            step |= {"category": "send", "why": "This may send something.", "decision": "ask"} | details
            question = {key: step[key] for key in ("step", "sentence", "category", "why")}
            self.log.record(
                events.Question(id="q", type="approval", command="", **question, image=self.log.store(picture()))
            )
            self.log.record(events.Answer(id="q", type="approval", yes=answer, times=1, text="", by="person"))
            step["allowed_by"], status = ("person", status) if answer else (None, "refused")
        if status != "refused":
            self.log.record(events.Intent(**step, image=self.log.store(before)))
        if status:
            result = "OK" if status == "done" else "Not done. The person said no."
            self.log.record(events.Outcome(**step, status=status, result=result, image=self.log.store(after)))

    def send(self, *pictures, cost_usd=0.25):
        self.log.record(
            events.Request(host=config().host, model=config().model, sent=list(map(self.log.store, pictures)))
        )
        self.log.record(events.Reply(cost_usd=cost_usd, tokens={}))


@contextlib.contextmanager
def recording(task, ending=FINISHED, **changed_config):
    with contextlib.closing(SessionLog(paths.journal_folder(), task, [], lambda _: None)) as log:
        log.record(events.Consent(**config(**changed_config).as_record()))
        yield PastSession(log)
        if ending:
            record_ending(log, ending, 0)
