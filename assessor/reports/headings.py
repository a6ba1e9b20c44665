"""What a table's columns are called where people read them, and how their figures are written."""

from collections.abc import Collection

SPEED_FORMATS = {"mean_ms": ",.2f", "p95_ms": ",.2f", "queries_per_second": ",.1f"}
_SHORTER = {"mean_ms": "Mean ms", "p95_ms": "95th pct. ms", "queries_per_second": "Queries/s"}


def column_heading(name: str, as_written: Collection[str] = ()) -> str:
    """`new_pairs` is headed `New pairs`. Symbols such as `p`, and the user's own names such as `map`, stay."""
    if name == "rbo":
        return "RBO"
    is_ours = (
        name.islower()
        and (name.isidentifier() or name.startswith("grade_"))
        and len(name) > 1
        and name not in as_written
    )
    return _SHORTER.get(name, name.replace("_", " ").capitalize()) if is_ours else name


def p_text(p: float) -> str:
    """A p is never 0, so one that would be rounded to it is given as a bound."""
    return "<0.0001" if p < 0.0001 else f"{p:.4f}"


P_FORMATS = {"p": p_text, "adjusted_p": p_text}
