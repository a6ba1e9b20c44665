"""In the window, a message names the control that stands for each of its options."""

from assessor.errors import Message, Option

_CONTROLS = {
    "grade_map": "Map grades",
    "replace_prefix": "Replace topic id prefix",
    "skip_broken": "Skip broken records",
    "keep_higher": "Keep the higher",
    "pooled_only": "Keep only the pooled documents",
    "assessor": "Whose grades",
    "text_columns": "Text column",
}
"""Any other control is called as its option is: `id_column` is “Id column”."""


def naming_controls(message: str, kind: str = "") -> str:
    controls = _CONTROLS | {"text_columns": "Description column"} if kind == "topics" else _CONTROLS

    def control(option: Option) -> str:
        label = controls.get(option.name) or option.name.replace("_", " ").capitalize()
        return f"“{label}” {option.value}".rstrip()

    return Message(message).worded(control)
