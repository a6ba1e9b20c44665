"""Seeded order and samples that depend on ids alone, so they survive restarts and say nothing of rank."""

import json
from collections.abc import Iterable
from hashlib import blake2b

_HASH_BITS = 48  # Few enough for a float to hold exactly.
_ORDER_BITS = 16


def order_seed(seed: int) -> int:
    """The part of a seed that the judging order uses. A packet gets no more, so it does not give the samples away."""
    return seed % (1 << _ORDER_BITS)


def judging_order(seed: int, assessor: str, topic: str, documents: Iterable[str]) -> list[str]:
    """The order in which one assessor meets a topic's documents. Adding documents never reorders the others."""
    key = order_seed(seed)
    return sorted(documents, key=lambda document: (keyed_hash(key, "order", assessor, topic, document), document))


def sampled(seed: int, purpose: str, topic: str, document: str, share: float) -> bool:
    """Whether a pair is in a sample of about `share` of all pairs. A larger share includes the smaller."""
    return keyed_hash(seed, "sample", purpose, topic, document) < share * (1 << _HASH_BITS)


def keyed_hash(seed: int, *parts: str) -> int:
    """A number that is the same on every machine. Changing its recipe would reshuffle every campaign under way."""
    # JSON keeps ("1", "23") apart from ("12", "3").
    digest = blake2b(json.dumps(parts).encode(), key=str(seed).encode(), digest_size=_HASH_BITS // 8).digest()
    return int.from_bytes(digest)
