"""Whether a screenshot of Firefox shows what the click led to, beside a video and when the answer comes late."""

import io
import time

from PIL import Image

from tests.benchmarks.real_programs import maximise, rig_with_programs
from tests.benchmarks.rig import median_ms
from tests.benchmarks.stage import colour_of
from tests.support.web_server import WebServer

TRIALS = 21
_IN_THE_ANSWER = (300, 450)  # of a screenshot
_PAGE = """<!doctype html><html lang=en><title>Results</title>
<p><button id=more>Show more</button> <a href="/?{following}">Following page</a> <button id=play>Play</button>
<p id=note style="margin-left: 700px">&nbsp;</p>
<div id=answer style="float: left; width: 600px; height: 600px; background: rgb{colour}"></div>
<canvas id=film width=640 height=360></canvas><script>
more.onclick = async () => {{
  const [colour, delay] = await (await fetch("/next")).json();
  if (delay) {{
    note.textContent = "Loading…";
    await new Promise(resume => setTimeout(resume, delay));
    note.innerHTML = "&nbsp;";
  }}
  answer.style.background = `rgb(${{colour}})`;
}};
play.onclick = () => setInterval(() => {{
  const pen = film.getContext("2d"), turn = performance.now() / 5;
  pen.fillStyle = "navy";
  pen.fillRect(0, 0, 640, 360);
  pen.fillStyle = `hsl(${{turn}} 80% 60%)`;
  pen.fillRect(turn % 540, 180 + 120 * Math.sin(turn / 70) - 50, 100, 100);
}}, 33);
</script>"""


class _Site:
    """Each answer has the next colour, and comes after `delay_ms`."""

    def __init__(self, server):
        self.answers = 0
        self.delay_ms = 0
        server.pages["/next"] = (200, {}, self._next)
        server.pages["/"] = (200, {"Content-Type": "text/html; charset=utf-8"}, self._page)

    def _next(self, request):
        request.wfile.write(f"[{list(colour_of(self.answers))}, {self.delay_ms}]".encode())

    def _page(self, request):
        time.sleep(self.delay_ms / 1000)
        request.wfile.write(_PAGE.format(colour=colour_of(self.answers), following=self.answers).encode())


def _trial(agent, site, point, delay_ms):
    def shows_answer(picture):
        found = Image.open(io.BytesIO(picture.data)).getpixel(_IN_THE_ANSWER)
        return all(abs(one - other) <= 3 for one, other in zip(found, colour_of(site.answers), strict=True))

    site.answers += 1
    site.delay_ms = delay_ms
    began = time.monotonic()
    agent.do("left_click", point)
    picture = agent.look()
    seconds = time.monotonic() - began
    is_early = not shows_answer(picture)
    while not shows_answer(picture):  # or it would spoil the next trial
        picture = agent.look()
    return is_early, seconds


def measure():
    with rig_with_programs() as (bench, desk), WebServer() as server:
        site = _Site(server)
        desk.start_firefox(server.url(), "Results")
        maximise(desk)
        button, link, play = (desk.place_of(name).centre for name in ("Show more", "Following page", "Play"))

        def case(name, point, longest_delay_ms=0):
            delays = (round(longest_delay_ms * number / (TRIALS - 1)) for number in range(TRIALS))
            are_early, seconds = zip(*(_trial(agent, site, point, delay) for delay in delays), strict=True)
            words = f"Firefox, {name}: {sum(are_early)} of {TRIALS} too early, {median_ms(seconds):.0f} ms"
            return words, sum(are_early), median_ms(seconds)

        with bench.scripted_agent() as agent:
            agent.look()
            words, early, plain_ms = case("at once", button)
            yield words, not early
            words, early, _ = case("0 to 400 ms after it says Loading", button, 400)
            yield words, early <= 2
            words, early, _ = case("a link that takes 0 to 2 s", link, 2000)
            yield words, early <= 2
            agent.do("left_click", play)
            words, early, took_ms = case("at once, beside a video", button)
            yield f"{words}, {took_ms / plain_ms:.2f} times as long", not early and took_ms <= 2 * plain_ms
