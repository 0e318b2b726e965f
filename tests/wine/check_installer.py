"""Uses the built installer as a person would, under Wine. installer.sh runs this in a prefix that is thrown away.

Arguments: the installer, and the names of checks to run in place of all.
"""

import contextlib
import ctypes
import json
import os
import subprocess
import sys
import time
import winreg
from pathlib import Path

import keyring

from tests.support.claude import ANSWER, DUMMY_KEY, Claude
from tests.support.mcp_client import McpClient

LOCAL = Path(os.environ["LOCALAPPDATA"])
FOLDER = LOCAL / "Programs" / "Handrail"
DATA = LOCAL / "handrail"
SHORTCUT = Path(os.environ["APPDATA"], r"Microsoft\Windows\Start Menu\Programs\Handrail.lnk")
UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Handrail"
CONSENT = "Allow the agent to control this computer?"
LONG_PATH = ";".join(rf"%USERPROFILE%\Werkzeuge für 日本\{number}" for number in range(200))
SECONDS = 120

user32 = ctypes.WinDLL("user32")


def wait_for(condition, what):
    deadline = time.monotonic() + SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.3)
    return result


def registry(key, name):
    """The value and its type, or None."""
    with contextlib.suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)
    return None


def user_path():
    return registry("Environment", "Path")


def set_user_path(value):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        winreg.SetValueEx(key, "Path", 0, *reversed(value or ("", winreg.REG_SZ)))
        if value is None:
            winreg.DeleteValue(key, "Path")


def install():
    subprocess.run([Path(sys.argv[1]).resolve(), "/S"], check=True, timeout=SECONDS)


def uninstall(options=""):
    command, _ = registry(UNINSTALL_KEY, "QuietUninstallString")
    # It goes on in a copy of itself, which holds the pipe until it has finished.
    subprocess.run(f"{command} {options}", check=True, timeout=SECONDS, capture_output=True)
    wait_for(lambda: not FOLDER.exists(), "the program's folder to go")


def start(*arguments, **variables):
    return subprocess.Popen(
        [FOLDER / "handrail.exe", *arguments],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def finish(process, status=0):
    try:
        output, _ = process.communicate(timeout=SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        output = f"timed out after: {process.communicate(timeout=SECONDS)[0]}"
    assert process.returncode == status, f"exit status {process.returncode}: {output}"
    return output


def ask(*arguments):
    return json.loads(finish(start(*arguments, "--json")))


def shown(title):
    window = user32.FindWindowW(None, title)
    return window if window and user32.IsWindowVisible(window) else None


def xdotool(*arguments):
    subprocess.run(["start.exe", "/unix", "/usr/bin/xdotool", *arguments], timeout=SECONDS)
    time.sleep(1)  # Wine cannot wait for a Linux program


def press(title, keys):
    """Through the X server, which to a Windows program is the keyboard. Again and again, as Allow is dead at first."""

    def closed():
        if not shown(title):
            return True
        # In one command the keys would be sent to the window, and stay down when it closes.
        xdotool("search", "--onlyvisible", "--name", f"^{title.replace('?', '.')}$", "windowactivate")
        xdotool("key", keys)
        return not shown(title)

    wait_for(lambda: shown(title), f"the window '{title}'")
    wait_for(closed, f"{keys} to close '{title}'")


def allow(process):
    wait_for(lambda: shown(CONSENT) or process.poll() is not None, "the consent dialog")
    assert process.poll() is None, process.stdout.read()
    assert ask("status")["state"] == "awaiting_consent"
    press(CONSENT, "alt+a")


def check_install():
    set_user_path((LONG_PATH, winreg.REG_EXPAND_SZ))
    install()
    assert SHORTCUT.exists() and registry(UNINSTALL_KEY, "DisplayName")[0] == "Handrail"
    assert user_path() == (f"{LONG_PATH};{FOLDER}", winreg.REG_EXPAND_SZ)
    # As a new terminal has it, without the Python that runs this.
    os.environ["PATH"] = os.path.expandvars(rf"%SystemRoot%\system32;{user_path()[0].split(';')[-1]}")
    assert "No session" in subprocess.check_output("handrail status", shell=True, text=True, timeout=SECONDS)
    assert {file.stem for file in FOLDER.rglob("Qt6*.dll")} == {"Qt6Core", "Qt6Gui", "Qt6Svg", "Qt6Widgets"}
    # Wine has no text recognition to try, and no import statement names most of what it needs.
    tables = {file.parent.name for file in FOLDER.rglob("_table.pywinrt")}
    assert tables >= {"ocr", "imaging", "streams", "foundation", "collections"}, tables


def check_only_handrail_can_start_the_interlock():
    assert "own use" in finish(start("--child", "safety.interlock"), status=2)


def check_bad_settings_are_shown_without_a_terminal():
    DATA.mkdir(exist_ok=True)
    (DATA / "settings.toml").write_text("max_steps = 'many'")
    os.startfile(SHORTCUT)
    wait_for(lambda: user32.FindWindowW("#32770", "Handrail"), "a message box")
    (DATA / "settings.toml").unlink()
    press("Handrail", "Return")


def check_practice():
    practice = start("practice")
    allow(practice)
    assert "The practice form is filled in" in finish(practice)
    assert ask("sessions", "show", "last")["outcome"] == "finished"


def check_a_model():
    with Claude() as claude:
        claude.will()
        task = start("run", "Look", ANTHROPIC_BASE_URL=claude.url, ANTHROPIC_API_KEY=DUMMY_KEY)
        allow(task)
        assert ANSWER in finish(task) and claude.received[1].image_bytes


def check_an_mcp_client():
    with contextlib.closing(McpClient((str(FOLDER / "handrail.exe"), "mcp"), dict(os.environ))) as agent:
        looking = agent.begin("screenshot")
        press(CONSENT, "alt+a")
        assert looking.result(SECONDS)[0] and agent.picture.width > 1000
    wait_for(lambda: ask("status")["state"] == "idle", "the session to end with its client")


def check_upgrade_in_mid_session():
    left_over = FOLDER / "_internal" / "from_the_last_version.dll"
    left_over.touch()
    path = user_path()
    sessions = ask("sessions", "list")
    os.startfile(SHORTCUT)
    wait_for(lambda: shown("Handrail"), "the window")
    practice = start("practice")
    allow(practice)
    wait_for(lambda: ask("sessions", "show", "last")["steps"] > 1, "the script to click")
    install()
    finish(practice, status=3)
    assert not shown("Handrail") and not shown("Practice form") and not left_over.exists()
    stopped, *earlier = ask("sessions", "list")
    assert (stopped["outcome"], stopped["reason"]) == ("stopped", "command")
    assert earlier == sessions and user_path() == path


def check_uninstall_keeps_the_logs():
    keyring.set_password("handrail", "anthropic", "dummy-key")
    assert "Found in the keyring" in start("doctor").communicate(timeout=SECONDS)[0]
    sessions = ask("sessions", "list")
    set_user_path((user_path()[0] + r";C:\added later", winreg.REG_EXPAND_SZ))
    os.startfile(SHORTCUT)
    wait_for(lambda: shown("Handrail"), "the window")
    uninstall()
    assert not SHORTCUT.exists() and not registry(UNINSTALL_KEY, "DisplayName")
    assert user_path() == (LONG_PATH + r";C:\added later", winreg.REG_EXPAND_SZ)
    install()
    assert sessions and ask("sessions", "list") == sessions
    assert keyring.get_password("handrail", "anthropic")


def check_uninstall_deletes_the_logs_when_told():
    assert DATA.exists()
    uninstall("/PURGE")
    wait_for(lambda: not DATA.exists() and not keyring.get_password("handrail", "anthropic"), "the logs and key to go")


def check_other_paths():
    too_long = ("C:\\" + "x" * 32750, winreg.REG_EXPAND_SZ)
    for before, after in [
        (None, (str(FOLDER), winreg.REG_EXPAND_SZ)),
        ((rf"{FOLDER}2;C:\b;", winreg.REG_SZ), (rf"{FOLDER}2;C:\b;{FOLDER};", winreg.REG_SZ)),
        (too_long, too_long),
    ]:
        set_user_path(before)
        install()
        assert user_path() == after, user_path()
        uninstall()
        assert user_path() == before, user_path()


def main():
    if not hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"):
        sys.exit("This deletes Handrail's logs and replaces PATH, so it runs only under Wine. Use installer.sh.")
    # In order: each goes on from the one before.
    for name in sys.argv[2:] or [name for name in globals() if name.startswith("check_")]:
        started = time.monotonic()
        globals()[name]()
        print(f"passed in {time.monotonic() - started:3.0f} s: {name}", flush=True)


if __name__ == "__main__":
    main()
