"""Scoring options in words, and from them. Apart from `coverage`, because scoring files must not load the store."""

from assessor.scoring.evaluate import ScoreOptions


def topic_ids(text: str) -> list[str]:
    """Separated by commas or spaces."""
    return text.replace(",", " ").split()


def options_label(options: ScoreOptions) -> str:
    parts = [f"relevance level {options.level}"]
    if options.max_depth:
        parts.append(f"rankings cut at {options.max_depth:,}")
    if options.judged_only:
        parts.append("judged documents only")
    return "; ".join(parts)
