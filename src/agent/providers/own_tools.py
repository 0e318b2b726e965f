"""The actions that no provider's computer tool has. Each is offered to the model as a function of its own."""

from typing import Any, NamedTuple

from safety.actions.registry import ACTIONS, ActionDefinition

# Not every provider takes more of JSON Schema than this. The limits are checked by the guard anyway.
_COMMON_KEYWORDS = ("type", "description", "enum", "items")


class OwnTool(NamedTuple):
    """The description and JSON Schema of one function."""

    description: str
    schema: dict[str, Any]


def _tool_for(definition: ActionDefinition) -> OwnTool:
    fields = definition.fields.values()
    properties = {
        field.name: {keyword: value for keyword, value in field.schema().items() if keyword in _COMMON_KEYWORDS}
        for field in fields
    }
    required = [field.name for field in fields if field.is_required]
    return OwnTool(definition.description, {"type": "object", "properties": properties, "required": required})


OWN_TOOLS = {name: _tool_for(definition) for name, definition in ACTIONS.items() if not definition.is_standard}
