"""Codex and Gemini CLI: where each reads its config, how it is started, and the wire format of its model."""

import base64
import json

from tests.clients.scripted_model import Result, ScriptedModel
from tests.support.claude import DUMMY_KEY


def _event(data):
    return f"data: {json.dumps(data)}\n\n"


class Codex(ScriptedModel):
    """With its default model, Codex offers MCP tools only inside a JavaScript tool named `exec`."""

    name = "Codex"
    config_file = ".codex/config.toml"
    mcp_name = "codex-mcp-client"
    _SCRIPT = """// @exec: {"yield_time_ms": 150000}
        for (const [name, fields] of CALLS) {
          const result = await tools["mcp__handrail__computer_" + name](fields);
          text({failed: Boolean(result.isError), text: result.content[0].text});
          result.content.slice(1).forEach(part => image(part));
        }"""

    def command(self, task, folder):
        provider = f'{{name="Scripted", base_url="{self.url}/v1", env_key="SCRIPTED_KEY", wire_api="responses"}}'
        model = ["-c", "model_provider=scripted", "-c", f"model_providers.scripted={provider}"]
        return ["env", f"SCRIPTED_KEY={DUMMY_KEY}", "codex", "exec", "--skip-git-repo-check", *model, task]

    def calling(self, calls):
        script = self._SCRIPT.replace("CALLS", json.dumps(calls))
        call_id = f"call_{len(self.requests)}"
        return self._stream({"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": script})

    def saying(self, text):
        return self._stream(
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
        )

    def results_in(self, request):
        outputs = [item["output"] for item in request["input"] if item["type"] == "custom_tool_call_output"]
        status, *parts = outputs[-1]
        assert status["text"].startswith("Script completed"), outputs[-1]
        results = []
        for part in parts:
            if part["type"] == "input_image":
                results[-1].image = base64.b64decode(part["image_url"].partition(",")[2])
            else:
                results.append(Result(**json.loads(part["text"])))
        return results

    def _stream(self, item):
        response = {"id": f"resp_{len(self.requests)}"}
        events = [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]
        return "".join(map(_event, events))


class GeminiCli(ScriptedModel):
    """It starts all calls of a turn at once, unless one says `wait_for_previous`."""

    name = "Gemini CLI"
    config_file = ".gemini/settings.json"
    mcp_name = "gemini-cli-mcp-client"

    def command(self, task, folder):
        # The way to log in goes into the folder's settings, so that the person's own hold only what Handrail offers.
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        (folder / ".gemini").mkdir()
        (folder / ".gemini" / "settings.json").write_text(json.dumps(settings))
        model = [f"GEMINI_API_KEY={DUMMY_KEY}", f"GOOGLE_GEMINI_BASE_URL={self.url}"]
        return ["env", *model, "GEMINI_CLI_TRUST_WORKSPACE=true", "gemini", "-m", "gemini-3.8-flash", "-p", task]

    def calling(self, calls):
        parts = []
        for name, fields in calls:
            arguments = fields | {"wait_for_previous": False}
            parts.append({"functionCall": {"name": f"mcp_handrail_computer_{name}", "args": arguments}})
        return self._stream(parts)

    def saying(self, text):
        return self._stream([{"text": text}])

    def results_in(self, request):
        results = []
        for part in request["contents"][-1]["parts"]:
            if answer := part.get("functionResponse"):
                response = answer["response"]
                results.append(Result("error" in response, response.get("error") or response["output"]))
            for shown in (answer or {}).get("parts", [part]):
                if "inlineData" in shown:
                    results[-1].image = base64.b64decode(shown["inlineData"]["data"])
        return results

    def _stream(self, parts):
        return _event({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]})
