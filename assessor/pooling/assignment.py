"""Share whole topics out among assessors."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from types import MappingProxyType

from assessor.errors import AssessorError
from assessor.model import id_order
from assessor.stopping import stoppable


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
    for topic in stoppable(sorted(sizes, key=lambda topic: (-sizes[topic], id_order(topic)))):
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
    """For every two assessors, move or swap a topic if that brings them closer to their shares. False if none."""

    def by_size(name: str) -> dict[int, list[str]]:
        return dict(sorted(({sizes[topic]: [topic] for topic in held[name]} | {0: []}).items()))

    by_burden, has_traded = sorted(held, key=lambda name: totals[name] / shares[name]), False
    offers = {name: by_size(name) for name in held}
    for place, busy in stoppable(reversed(list(enumerate(by_burden)))):
        for idle in by_burden[:place] if held[busy] else ():
            excess = (totals[busy] * shares[idle] - totals[idle] * shares[busy]) / (shares[busy] + shares[idle])
            if excess <= 0.5:
                # A trade moves at least one pair.
                continue
            left, out, back = _best_trade(excess, offers[busy], list(offers[idle]))
            if left < excess - 1e-6:
                given, returned = offers[busy][out], offers[idle][back]
                held[busy] = [topic for topic in held[busy] if topic not in given] + returned
                held[idle] = [topic for topic in held[idle] if topic not in returned] + given
                totals[busy] -= out - back
                totals[idle] += out - back
                offers[busy], offers[idle], has_traded = by_size(busy), by_size(idle), True
    return has_traded


def _best_trade(excess: float, outs: Iterable[int], backs: Sequence[int]) -> tuple[float, int, int]:
    """What is left of the excess, and the sizes that go out and come back. `backs` are sorted."""
    return min(
        (abs(excess - out + back), out, back)
        for out in outs
        for place in [bisect_left(backs, out - excess)]
        for back in backs[max(place - 1, 0) : place + 1]
    )
