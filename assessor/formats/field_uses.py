"""How common each field or column is, and what it holds, for choosing among thousands."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from assessor.model import storable

_EXAMPLES = 3
_LONGEST = 80


@dataclass(frozen=True)
class FieldUse:
    share: float = 0.0
    """Of the records that were looked at, those in which it is filled."""
    examples: tuple[str, ...] = ()


def field_uses(records: Iterable[Mapping[str, str]], names: Sequence[str] = ()) -> dict[str, FieldUse]:
    """The commonest first. `names` are listed even if no record has them, and their order settles ties."""
    counts, total = Counter(dict.fromkeys(names, 0)), 0
    seen: dict[str, list[str]] = {}
    for record in records:
        total += 1
        for name, cell in record.items():
            if cell:
                counts[name] += 1
                cells = seen.setdefault(name, [])
                if len(cells) < _EXAMPLES and cell[:_LONGEST] not in cells:
                    cells.append(cell[:_LONGEST])
    return {
        name: FieldUse(count / max(total, 1), tuple(storable(" ".join(cell.split())) for cell in seen.get(name, ())))
        for name, count in counts.most_common()
    }
