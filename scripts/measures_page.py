"""Write the catalogue of measures into docs/measures.md: python -m scripts.measures_page"""

import re
from pathlib import Path

from assessor.reports.tables import table_text
from assessor.scoring.catalogue import CATALOGUE, Family

PAGE = Path(__file__).parents[1] / "docs" / "measures.md"

_GENERATED = re.compile(r"^\| Measure \| Example \|.*\n(?:\|.*\n)*", re.MULTILINE)


def _row(family: Family) -> tuple[str, ...]:
    cutoff = "needs @k" if family.needs_cutoff else "@k" if family.takes_cutoff else ""
    takes = (cutoff, "rel" * family.takes_level, family.parameter.name if family.parameter else "")
    trec_names = (family.trec, family.trec_cut and f"{family.trec_cut}_k")
    return (
        family.name,
        family.example,
        family.definition,
        *(", ".join(filter(None, words)) for words in (takes, trec_names)),
    )


def current_page() -> str:
    table = table_text(("Measure", "Example", "Definition", "Takes", "In trec_eval"), map(_row, CATALOGUE), "markdown")
    compact = re.sub(r" +", " ", re.sub(r"-{4,}", "---", table))
    return _GENERATED.sub(lambda _: compact, PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8", newline="\n")
