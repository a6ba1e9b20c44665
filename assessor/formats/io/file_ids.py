"""The ids of files that are one document each."""

import re
from collections.abc import Iterable

TEXT_SUFFIX = re.compile(r"\.(txt|text|md|html?|xhtml)$", re.IGNORECASE)
_UNFIT = "\\s\0-\x1f\ufeff\ud800-\udfff"


def usual_id(name: str) -> str:
    return TEXT_SUFFIX.sub("", name).strip()


def file_ids(names: Iterable[str]) -> dict[str, str]:
    """A different id for each path within a folder.

    It is the path, less a text file's suffix. If that has spaces or is taken, it is the whole path written as in a URL.
    """
    ids: dict[str, str] = {}
    taken: set[str] = set()
    # Version 1.0 read only text files, so they choose first.
    ordered = sorted(dict.fromkeys(names), key=lambda name: not TEXT_SUFFIX.search(name))
    for name in ordered:
        if (usual := usual_id(name)) and usual not in taken and not re.search(f"[{_UNFIT}]", usual):
            ids[name] = usual
            taken.add(usual)
    for name in (name for name in ordered if name not in ids):
        identifier = _escaped(name, f"[{_UNFIT}%]")
        while identifier in taken:
            identifier = _escaped(identifier, r"[%.]" if re.search("[%.]", identifier) else ".$")
        ids[name] = identifier
        taken.add(identifier)
    return ids


def _escaped(text: str, pattern: str) -> str:
    def code(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogatepass"))

    return re.sub(pattern, code, text)
