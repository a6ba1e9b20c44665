"""Share whole topics out among assessors."""

from collections.abc import Mapping
from math import isfinite
from types import MappingProxyType

from assessor.errors import AssessorError
from assessor.model import id_order


def balance(
    sizes: Mapping[str, int], shares: Mapping[str, float], loads: Mapping[str, int] = MappingProxyType({})
) -> dict[str, str]:
    """The assessor of each topic, such that each one's pairs, with those in `loads`, follow their share.

    `sizes` has the pairs per topic. Shares are relative, and a share of 0 gets nothing.
    """
    for name, share in shares.items():
        if not isfinite(share) or share < 0:
            raise AssessorError(f"{name} cannot have a share of {share}. Give a number that is 0 or more.")
    held: dict[str, list[str]] = {name: [] for name in sorted(shares) if shares[name] > 0}
    if not held:
        raise AssessorError("There is nobody to assign topics to. Give at least one assessor a share above 0.")
    totals = {name: loads.get(name, 0) for name in held}
    for topic in sorted(sizes, key=lambda topic: (-sizes[topic], id_order(topic))):
        name = min(held, key=lambda name: ((totals[name] + sizes[topic] / 2) / shares[name], len(held[name])))
        held[name].append(topic)
        totals[name] += sizes[topic]
    while _even_out(held, totals, sizes, shares):
        pass
    owners = {topic: name for name, topics in held.items() for topic in topics}
    return {topic: owners[topic] for topic in sorted(owners, key=id_order)}


def _even_out(
    held: dict[str, list[str]], totals: dict[str, int], sizes: Mapping[str, int], shares: Mapping[str, float]
) -> bool:
    """Move or swap one topic between two assessors, if that brings them closer to their shares."""
    by_burden = sorted(held, key=lambda name: totals[name] / shares[name])
    for place, busy in reversed(list(enumerate(by_burden))):
        givable = {sizes[topic]: [topic] for topic in held[busy]}
        for idle in by_burden[:place] if givable else ():
            excess = (totals[busy] * shares[idle] - totals[idle] * shares[busy]) / (shares[busy] + shares[idle])
            if excess <= 0.5:
                # A trade moves at least one pair.
                continue
            returnable: dict[int, list[str]] = {sizes[topic]: [topic] for topic in held[idle]} | {0: []}
            trades = ((abs(excess - out + back), out, back) for out in givable for back in returnable)
            left, out, back = min(trades, default=(excess, 0, 0))
            if left < excess - 1e-6:
                held[busy] = [topic for topic in held[busy] if topic not in givable[out]] + returnable[back]
                held[idle] = [topic for topic in held[idle] if topic not in returnable[back]] + givable[out]
                totals[busy] -= out - back
                totals[idle] += out - back
                return True
    return False
