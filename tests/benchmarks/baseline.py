"""An agent's loop with no supervision. It runs in an environment of its own, and prints the seconds of each round."""

import io
import json
import sys
import time
from pathlib import Path

sys.modules["mouseinfo"] = None  # a tool of pyautogui's, which ends the process where there is no tkinter

import mss  # noqa: E402
import pyautogui  # noqa: E402
from PIL import Image  # noqa: E402

pyautogui.PAUSE = 0.05
CHARACTER_S = 0.01


def step(screen, point):
    pyautogui.click(*point)
    shot = screen.grab(screen.monitors[1])
    image = Image.frombytes("RGB", shot.size, shot.bgra, "raw", "BGRX")
    image.resize((1280, 720), Image.Resampling.LANCZOS).save(io.BytesIO(), "JPEG", quality=80)


def type_and_save(text, path, last_words):
    pyautogui.write(text, interval=CHARACTER_S)
    pyautogui.hotkey("ctrl", "s")
    while last_words not in Path(path).read_text():
        time.sleep(0.02)


def main(job, argument, rounds):
    """The argument is the points to click in turn, what to type and save in each round, or the text to type."""
    seconds = []
    with mss.MSS() as screen:
        for number in range(rounds):
            began = time.monotonic()
            if job == "step":
                step(screen, argument[number % len(argument)])
            elif job == "save":
                type_and_save(*argument[number])
            else:
                pyautogui.write(argument, interval=CHARACTER_S)
            seconds.append(time.monotonic() - began)
    print(json.dumps(seconds))


main(*json.loads(sys.argv[1]))
