"""One long session: whether it slows down or grows, and how long its window ever leaves a ping unanswered."""

import contextlib
import gc
import select
import threading
import time
from unittest import mock

import psutil
from Xlib import X, display
from Xlib.protocol import event

from tests.benchmarks.rig import median_ms, percentile, rig
from tests.benchmarks.stage import Stage
from tests.support.claude import LOOK, do
from tests.support.installed import STATUS_BAR
from tests.support.waiting import wait_for

STEPS = 2000
COMPARED_TURNS = 150
MOST_GROWTH_MB = 20


def _ping_until_gone(screen, window_id, stalls):
    """Qt answers on its own thread, between two events."""
    gc.disable()  # a collection in this process would count as a stall
    with contextlib.closing(display.Display(screen.name)) as x:
        x.set_error_handler(lambda *_: None)
        x.screen().root.change_attributes(event_mask=X.StructureNotifyMask)
        window = x.create_resource_object("window", window_id)
        ping = x.get_atom("_NET_WM_PING")
        data = (32, [ping, X.CurrentTime, window_id, 0, 0])
        while True:
            began = time.monotonic()
            window.send_event(event.ClientMessage(window=window, client_type=x.get_atom("WM_PROTOCOLS"), data=data))
            x.flush()
            while not (x.pending_events() and _is_answer(x.next_event(), window_id)):
                if not x.pending_events() and not select.select([x], [], [], 3)[0]:
                    return
            stalls.append((began, time.monotonic() - began))
            time.sleep(0.01)


def _is_answer(received, window_id):
    return received.type == X.ClientMessage and received.data[1][2] == window_id


def measure():
    import multiprocessing  # a thread here would wait for the model's server, and count that as a stall

    # The stand-in's checks of each whole history would take far longer than the session.
    unchecked = mock.patch.multiple("tests.support.claude", _breach=lambda *_: None, _signature=lambda *_: "signed")
    with rig() as bench, multiprocessing.Manager() as manager, unchecked:
        stage = Stage(bench.screen)
        claude = bench.claude
        handrail = bench.handrail
        memory = []
        claude.on_request = lambda _: memory.append(psutil.Process(handrail.process.pid).memory_info().rss / 1e6)
        stalls = manager.list()

        def watch():
            bar = wait_for(lambda: bench.screen.window(STATUS_BAR), "the status bar", 60)
            pinging = multiprocessing.Process(target=_ping_until_gone, args=(bench.screen, bar, stalls))
            pinging.start()
            pinging.join()

        (watching := threading.Thread(target=watch)).start()
        bench.session(*[[do("left_click", stage.at("next")), LOOK]] * (STEPS // 2))
        watching.join()
        assert stage.ask()["page"] == STEPS // 2
        stalls = [took * 1000 for began, took in list(stalls) if began < claude.exchanges[-1].arrived]
    early = median_ms(claude.gaps[:COMPARED_TURNS])
    late = median_ms(claude.gaps[-COMPARED_TURNS:])
    yield f"{STEPS:,} steps: late ones take {late / early:.2f} times the early {early:.0f} ms", late <= 1.3 * early
    early = max(memory[:COMPARED_TURNS])
    late = max(memory[-COMPARED_TURNS:])
    yield f"Memory: at most {early:.0f} MB early, {late:.0f} MB late", late - early <= MOST_GROWTH_MB
    largest = max(exchange.size for exchange in claude.exchanges) / 1e6
    yield f"Largest request: {largest:.1f} MB", largest <= 10
    words = f"{max(stalls):.0f} ms at most, {percentile(stalls, 0.99):.0f} ms (p99), of {len(stalls):,} pings"
    yield f"Stall of the Qt thread: {words}", max(stalls) < 50
