"""Messages about files name the command line's options. In the window they name its controls."""

import re

_CONTROLS = {
    "input-format": "Format",
    "encoding": "Encoding",
    "replace-prefix": "Replace topic id prefix",
    "map-grades": "Map grades",
    "number-by-position": "Number by position",
    "skip-broken": "Skip broken records",
    "keep-higher": "Keep the higher",
    "pooled-only": "Keep only the pooled documents",
    "assessor": "Whose grades",
    **{
        f"{role}-column": f"{role.capitalize()} column"
        for role in ("id", "title", "text", "topic", "document", "score", "rank", "grade")
    },
}
_FLAG = re.compile(rf"(?<= )--({'|'.join(_CONTROLS)})\b")


def naming_controls(message: object, kind: str = "") -> str:
    controls = _CONTROLS | {"text-column": "Description column"} if kind == "topics" else _CONTROLS
    return _FLAG.sub(lambda flag: f"“{controls[flag[1]]}”", str(message))
