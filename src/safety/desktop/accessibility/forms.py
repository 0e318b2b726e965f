"""Gathers the evidence about a control in a web page: its form and fields, its heading, and the text beside it."""

from itertools import takewhile

from safety.desktop.accessibility.naming import name_of
from safety.desktop.accessibility.node import Matches, Node, Role, State
from safety.desktop.accessibility.page_region import region_around
from safety.desktop.page_evidence import CHECKED, LONGEST_VALUE, MOST_FIELDS, FormField, PageEvidence

_CHOICES = {Role.CHECKBOX: "checkbox", Role.RADIO: "radio"}
_INPUTS = frozenset({Role.FIELD, Role.COMBO_BOX, *_CHOICES})
_BUTTONS = frozenset({Role.BUTTON})


def evidence_about(control: Node) -> PageEvidence:
    ancestors = list(takewhile(lambda node: node.role not in (Role.PAGE, Role.DIALOG), control.lineage[1:]))
    form = form_of(control)
    region = region_around(control, form)
    inputs, is_complete = form.find(_INPUTS, None) if form else Matches([], is_complete=False)
    if not is_complete:
        inputs += [node for node in region.controls if node.role in _INPUTS and node not in inputs]
    if not form and control.role is Role.FIELD:
        inputs.append(control)
    # Where a browser marks no button as the form's own, any of them may be.
    is_unmarked = form is not None and not form.marks_default_button
    submits = control.role is Role.BUTTON and (control.has(State.DEFAULT) or is_unmarked)
    is_search = any(node.has(State.SEARCH) for node in ancestors)
    is_navigation = any(node.has(State.NAVIGATION) for node in ancestors)
    return PageEvidence(
        submits=submits,
        in_form=submits or bool(form and form.find(_BUTTONS, None if is_unmarked else State.DEFAULT).nodes),
        switches=control.has(State.SWITCH),
        fields=_fields(inputs[-MOST_FIELDS:]),
        heading=region.heading,
        nearby=region.text,
        language=(control.parent or control).language,
        landmark="search" if is_search else "navigation" if is_navigation else "",
    ).cut()


def form_of(control: Node) -> Node | None:
    in_frame = takewhile(lambda node: node.role is not Role.PAGE, control.lineage[1:])
    return next((node for node in in_frame if node.has(State.FORM)), None)


def _fields(inputs: list[Node]) -> tuple[FormField, ...]:
    if inputs:
        inputs[0].tree.prefetch(inputs, "role", "states", "name", "attributes")
        inputs[0].tree.prefetch(filter(_shows_text, inputs), "text")
    return tuple(map(_field, inputs))


def _shows_text(node: Node) -> bool:
    return node.has(State.EDITABLE) and not node.has(State.PASSWORD)


def _field(node: Node) -> FormField:
    hints = " ".join(filter(None, (node.placeholder, node.input_name, *node.identifiers)))
    if node.role in _CHOICES:
        return FormField(name_of(node), _CHOICES[node.role], hints, CHECKED if node.has(State.CHECKED) else "")
    name = node.name or node.placeholder
    if node.has(State.PASSWORD):
        return FormField(name, "password", hints)
    if not _shows_text(node):
        return FormField(name, "select", hints, node.chosen_option)
    field_type = "textarea" if node.has(State.MULTILINE) else node.input_type or "text"
    return FormField(name, field_type, hints, " ".join(node.text(LONGEST_VALUE).split()))
