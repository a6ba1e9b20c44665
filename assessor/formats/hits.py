"""What a search service answered, live or saved: its hits, or why there are none."""

from typing import Any

# The most particular first. Elasticsearch and OpenSearch nest causes; Solr has `msg`, and most others `message`.
_REASON_KEYS = ("error", "errors", "root_cause", "caused_by", "reason", "msg", "message", "detail")


def error_reason(said: Any) -> str:
    """The sentence for people in a service's JSON error, or nothing."""
    if isinstance(said, dict):
        return next(filter(None, (error_reason(said.get(key)) for key in _REASON_KEYS)), "")
    if isinstance(said, list):
        return error_reason(said[0]) if said else ""
    return said if isinstance(said, str) else ""
