import json
import subprocess
import sys
from pathlib import Path

ORDER = {"action": "left_click", "target": {"app": "Firefox", "role": "button", "name": "Bestellung aufgeben"}}


def explain(data):
    command = [Path(sys.executable).with_name("handrail"), "policy", "explain"]
    result = subprocess.run(command, input=data, capture_output=True, timeout=60, check=False)
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()], result.stderr.decode()


def test_lines_as_an_editor_saves_them_are_answered_under_the_settings(handrail_home):
    (handrail_home / "settings.toml").write_text('blocked_apps = ["thunar"]')
    lines = [ORDER, {"action": "screenshot"}, {"action": "key", "text": "F5", "target": {"app": "Thunar"}}]
    status, answers, _ = explain("\r\n\r\n".join(map(json.dumps, lines)).encode("utf-8-sig"))
    assert (status, [answer["decision"] for answer in answers]) == (0, ["ask", "allow", "deny"])
    assert answers[0] == {"decision": "ask", "reason": "This may buy or pay for something."}


def test_an_unknown_target_is_not_safe():
    assert explain(b'{"action": "left_click"}')[1][0]["decision"] == "ask"


def test_a_null_in_a_target_counts_as_left_out():
    target = {"app": "Firefox", "role": "button"}
    lines = [json.dumps({"action": "left_click", "target": one}) for one in (target, target | {"name": None})]
    status, answers, _ = explain("\n".join(lines).encode())
    assert status == 0 and answers[0] == answers[1]


def test_a_bad_line_is_named_and_denied_and_the_rest_are_answered():
    bad = [b"{", b"[]", b"\xff", b'{"action": "fly"}', b'{"action": "key", "target": {"role": "knob"}}', b"1" * 200_000]
    status, answers, errors = explain(b"\n".join([*bad, json.dumps(ORDER).encode()]))
    assert (status, [answer["decision"] for answer in answers]) == (2, ["deny"] * len(bad) + ["ask"])
    assert "Line 5 cannot be understood. target.role" in errors and "Traceback" not in errors
