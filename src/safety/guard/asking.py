"""Puts one question to the person, and records it with its answer. Meanwhile nothing is captured or injected."""

import asyncio
import contextlib

from safety.approval.questions import Answer, Approval, Handover, Question
from safety.journal import events
from safety.session.context import SessionContext
from safety.session.state import PauseCause, SessionOver

_POLL_S = 0.05
_PAUSE_CAUSES = {
    "approval": PauseCause.APPROVAL,
    "question": PauseCause.QUESTION,
    "hand_over": PauseCause.HANDED_OVER,
}


async def ask(context: SessionContext, question: Question, record: events.Question) -> Answer:
    """`record` is the question as the journal is to hold it."""
    context.log.record(record)
    answer = Answer(question.id, is_yes=False, by="stop")
    context.session.begin_question(_PAUSE_CAUSES[record.type])
    try:
        answer = await _await_answer(context, question)
    except asyncio.CancelledError:
        if not context.session.ending:
            answer = Answer(question.id, is_yes=False, by="cancelled")
            if isinstance(question, Handover):  # they may be in the middle of a login
                context.session.pause()
        raise
    finally:
        context.session.end_question(
            asyncio.get_running_loop().time(), took_over=answer.by in ("takeover", "cancelled")
        )
        context.log.record(
            events.Answer(
                id=question.id, type=record.type, yes=answer.is_yes, times=answer.times, text=answer.words, by=answer.by
            )
        )
    return answer


async def _await_answer(context: SessionContext, question: Question) -> Answer:
    clock = asyncio.get_running_loop().time
    touches = context.interlock.activity.touches
    seconds = question.seconds if isinstance(question, Approval) else None
    deadline = None if seconds is None else clock() + seconds
    asking = asyncio.create_task(context.ui.ask(question))
    try:
        while True:
            await asyncio.wait([asking], timeout=_POLL_S)
            if context.session.ending:
                raise SessionOver
            if isinstance(question, Approval) and context.interlock.activity.touches != touches:
                return Answer(question.id, is_yes=False, by="takeover")
            if asking.done():
                answer = asking.result()
                return answer if answer and answer.question == question.id else Answer(question.id, False, by="nobody")
            if deadline is not None and clock() >= deadline:
                return Answer(question.id, is_yes=False, by="timeout")
    finally:
        asking.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.wait([asking])
