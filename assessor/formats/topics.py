"""Reading topics."""

import re
from collections.abc import Sequence
from pathlib import Path

from assessor.formats.options import ReadOptions, Source
from assessor.model import Topic


def read_topics(sources: Sequence[Source], options: ReadOptions, notes: list[str]) -> list[Topic]:
    topics = []
    for source in sources:
        text = Path(source).read_text(options.encoding or "utf-8-sig")
        if "<top>" not in text:
            topics += [Topic(*line.split("\t")[:2]) for line in text.splitlines() if line.strip()]
        for block in text.split("<top>")[1:]:
            parts = {tag: " ".join(body.split()) for tag, body in re.findall(r"<(\w+)>\s*(?:\w+:)?([^<]*)", block)}
            topics.append(Topic(parts["num"].lstrip("0"), parts["title"], parts["desc"], parts["narr"]))
    return topics
