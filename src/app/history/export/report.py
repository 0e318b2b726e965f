"""One page that needs nothing else, and runs nothing."""

import base64
import contextlib
import hashlib
from dataclasses import dataclass
from importlib.resources import files
from typing import TextIO

from app.history import file_words, session_files, site_words, summary_words, wording
from app.history.export import words
from app.history.export.record import Record
from app.history.file_diff import Diff, diff_of
from app.history.log_rows import LogRows
from app.history.user_journal import open_file_history
from safety import text
from safety.changes.listing import Change
from safety.changes.store import StoreError
from safety.journal import events

_MOST_DIFFS = 200
_MOST_DIFF_CHARACTERS = 2_000_000
_NO_MORE_DIFFS = "The files from here on are not compared, to keep this page small. The review compares each."


@dataclass(frozen=True)
class _Picture:
    id: str
    width: int
    height: int


def write(record: Record, file: TextIO) -> None:
    import jinja2  # here, since the other commands should start without it

    folder = files("resources") / "report"
    style = (folder / "style.css").read_text("utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (folder / name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"one_line": lambda value: text.one_line(str(value)), "lines": text.lines}
    log = LogRows(record.events)
    session = record.session
    message, seconds = wording.conclusion(session, record.events)
    requests = [event.body for event in record.events if isinstance(event.body, events.Request)]
    page = environment.get_template("page.html").generate(
        record=record,
        session=session,
        message=message,
        totals=wording.totals(session.steps, seconds, session.cost_usd),
        rows=[row for row in log.rows if not row.is_folded],
        sent=log.sent,
        sent_in_words=log.sent_in_words,
        hosts=list(dict.fromkeys(wording.agent_name(request.host, in_sentence=True) for request in requests)),
        requests=len(requests),
        pictures=_pictures(record),
        diffs=_diffs(record),
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        refusals=words.refusals(log.refusals()),
        wording=wording,
        words=words,
        file_words=file_words,
        session_files=session_files,
        site_words=site_words,
        summary_words=summary_words,
    )
    file.writelines(page)


def _diffs(record: Record) -> dict[Change, Diff]:
    changes = [change for change in record.files.changes.files if change.kind != "moved"]
    if not (changes and record.with_content) or record.files.problem:
        return {}
    diffs: dict[Change, Diff] = {}
    characters = 0
    try:
        with open_file_history() as history:
            for change in changes:
                if len(diffs) == _MOST_DIFFS or characters > _MOST_DIFF_CHARACTERS:
                    return diffs | {change: Diff(note=_NO_MORE_DIFFS)}
                diffs[change] = diff_of(change, history)
                characters += sum(map(len, diffs[change].lines))
    except StoreError as error:
        return {changes[0]: Diff(note=str(error))}
    return diffs


def _pictures(record: Record) -> dict[str, _Picture]:
    from PIL import Image

    pictures = {}
    for number, (name, path) in enumerate(record.image_paths.items()):
        with contextlib.suppress(OSError, ValueError), Image.open(path, formats=["JPEG"]) as image:
            pictures[name] = _Picture(f"picture-{number}", *image.size)
    return pictures
