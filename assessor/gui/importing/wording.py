"""In the window, a message names the control that stands for each of its options."""

from assessor.errors import Option, worded

_CONTROLS = {
    "grade_map": "Map grades",
    "replace_prefix": "Replace topic id prefix",
    "skip_broken": "Skip broken records",
    "keep_higher": "Keep the higher",
    "highest_grade": "Take the highest grade",
    "skip_off_scale": "Skip grades outside the scale",
    "pooled_only": "Keep only the pooled documents",
    "add_topics": "Add its queries as topics",
    "rater_columns": "Raters’ columns",
    "split": "Split long documents",
    "model": "A model's",
    "assessor": "Whose grades",
    "text_columns": "Text column",
    "show_fields": "Fields that assessors see",
}
"""Any other control is called as its option is: `id_column` is “Id column”."""
_CONTROLS_BY_KIND = {"topics": {"text_columns": "Description column"}, "runs": {"skip_broken": "Skip broken runs"}}


def naming_controls(message: str, kind: str = "") -> str:
    controls = _CONTROLS | _CONTROLS_BY_KIND.get(kind, {})

    def control(option: Option) -> str:
        label = controls.get(option.name) or option.name.replace("_", " ").capitalize()
        return f"“{label}” {option.value}".rstrip()

    return worded(message, control)
