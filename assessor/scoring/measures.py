"""Measures by name: as ir_measures writes them (`AP(rel=2)@100`), or as trec_eval does (`map_cut.100`)."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from assessor.errors import AssessorError
from assessor.model import MAX_GRADE
from assessor.scoring.catalogue import CATALOGUE, RECALL_LEVEL, Family
from assessor.scoring.formulas import RECALL_LEVELS

__all__ = ["CATALOGUE", "DEFAULT_MEASURES", "MAX_CUTOFF", "Measure", "in_trec_order", "parse_measure", "parse_measures"]

MAX_CUTOFF = 10**9


@dataclass(frozen=True)
class Measure:
    name: str
    """As the user asked for it."""
    family: Family
    cutoff: int | None = None
    level: int | None = None
    """The relevance level, if the name gives one."""
    parameter: float | None = None
    judged_only: bool = False
    with_runid: bool = False
    """Whether it was asked for together with trec_eval's `runid` line."""

    @property
    def definition(self) -> str:
        return self.family.definition

    @property
    def is_count(self) -> bool:
        return self.family.overall == "sum"

    @property
    def is_geometric(self) -> bool:
        return self.family.overall == "geometric"

    @property
    def trec_stem(self) -> str:
        """trec_eval's name less any number; empty where it has no such measure."""
        if self.level is not None or self.judged_only:
            return ""
        return self.family.trec_cut if self.cutoff else self.family.trec

    @property
    def trec_name(self) -> str:
        """The name that trec_eval prints; our own, without spaces, where it has no such measure."""
        stem = self.trec_stem
        if not stem:
            return "".join(self.name.split())
        if self.cutoff:
            return f"{stem}_{self.cutoff}"
        if self.parameter is None:
            return stem
        if self.family.parameter is RECALL_LEVEL:
            return f"{stem}_{self.parameter:.2f}"
        return f"{stem}_{self.parameter**2:g}" if stem == "set_F" else f"{stem}_p={self.parameter:g}"


_SPELLINGS = {
    spelling: family
    for family in CATALOGUE
    for spelling in (family.trec_cut, family.trec, *family.aliases, family.name)
    if spelling
}
_FAMILIES = {spelling.lower(): family for spelling, family in _SPELLINGS.items()}

_CUTOFFS = "5,10,15,20,30,100,200,500,1000"
_TREC_LISTS = {
    "P": _CUTOFFS,
    "recall": _CUTOFFS,
    "ndcg_cut": _CUTOFFS,
    "map_cut": _CUTOFFS,
    "success": "1,5,10",
    "iprec_at_recall": ",".join(f"{point:.2f}" for point in RECALL_LEVELS),
}
_COUNTS = "runid num_q num_ret num_rel num_rel_ret"
_OFFICIAL = f"{_COUNTS} map gm_map Rprec bpref recip_rank iprec_at_recall P"
TREC_SETS = {
    "official": _OFFICIAL,
    "set": f"{_COUNTS} set_P set_recall set_F",
    "all_trec": f"{_OFFICIAL} recall infAP 11pt_avg ndcg ndcg_cut map_cut success set_P set_recall set_F "
    "num_nonrel_judged_ret rbp rbp_resid",
}
"""trec_eval's named sets, less the measures that are not in the catalogue, in the order in which it prints them."""

_NAME = re.compile(
    r"(?P<stem>[\w-]+?)(?:[._](?P<trec>(?:p=)?[0-9.]+))?"
    r"(?:\((?P<before>[^()]*)\))?(?:@(?P<at>[^()]*))?(?:\((?P<after>[^()]*)\))?"
)
# A space or a comma ends a name, except in brackets or between the numbers of a list such as P.5,10.
_BETWEEN_NAMES = re.compile(r"(?:,\s*(?=[A-Za-z]|11pt|$)|(?<![,@\s])\s+(?![@(,\s]))(?![^()]*\))")


def parse_measure(text: str) -> Measure:
    name = text.strip()
    parts = _NAME.fullmatch("".join(name.split()))
    if not parts or parts["stem"].lower() not in _FAMILIES:
        raise _unknown(name)
    measure = Measure(name, _FAMILIES[parts["stem"].lower()])
    if parts["trec"]:
        measure = _with_trec_number(measure, parts["trec"])
    if parts["at"] is not None:
        measure = _with_option(measure, "recall" if measure.family.parameter is RECALL_LEVEL else "cutoff", parts["at"])
    for option in f"{parts['before'] or ''},{parts['after'] or ''}".split(","):
        if option:
            key, _, value = option.partition("=")
            measure = _with_option(measure, key.lower(), value.strip("'\""))
    family = measure.family
    if measure.cutoff is None and (family.needs_cutoff or parts["stem"].lower().endswith("_cut")):
        raise AssessorError(f'The measure "{name}" needs a cutoff, as in {family.example}.')
    if measure.parameter is None and family.parameter is RECALL_LEVEL:
        raise AssessorError(f'The measure "{name}" needs a recall level, as in {family.example}.')
    return measure


def parse_measures(texts: Sequence[str] | None) -> tuple[Measure, ...]:
    """The measures that these names, lists and sets stand for, each name once; with none, the default ones."""
    names = dict.fromkeys(_expanded([texts] if isinstance(texts, str) else texts or ()))
    measures = tuple(parse_measure(name) for name in names if name != "runid") or DEFAULT_MEASURES
    return tuple(replace(measure, with_runid=True) for measure in measures) if "runid" in names else measures


def in_trec_order(measures: Sequence[Measure]) -> list[Measure]:
    """The order in which trec_eval prints them, however they were asked for, and then those that it lacks."""
    stems = TREC_SETS["all_trec"].split()

    def place(measure: Measure) -> tuple[int, float]:
        if measure.trec_stem not in stems:
            return len(stems), 0
        return stems.index(measure.trec_stem), measure.cutoff or measure.parameter or 0

    return sorted({measure.trec_name: measure for measure in measures}.values(), key=place)


def _expanded(texts: Sequence[str]) -> list[str]:
    names: list[str] = []
    for name in filter(None, (name.strip() for text in texts for name in _BETWEEN_NAMES.split(text))):
        stem, dot, numbers = name.partition(".")
        if name in TREC_SETS:
            names += _expanded([TREC_SETS[name]])
        elif stem in _TREC_LISTS and (not dot or "," in numbers):
            names += [f"{stem}_{number.strip()}" for number in (numbers or _TREC_LISTS[stem]).split(",")]
        else:
            names.append(name)
    return names


def _with_trec_number(measure: Measure, number: str) -> Measure:
    parameter = measure.family.parameter
    if parameter is None or measure.family.needs_cutoff:
        return _with_option(measure, "cutoff", number)
    measure = _with_option(measure, parameter.name, number.removeprefix("p="))
    if measure.family.trec == "set_F":
        return replace(measure, parameter=math.sqrt(float(number.removeprefix("p="))))
    return measure


def _with_option(measure: Measure, key: str, value: str) -> Measure:
    family, parameter = measure.family, measure.family.parameter
    if key == "cutoff" and family.takes_cutoff:
        return replace(measure, cutoff=_whole_number(measure, "cutoff", value, MAX_CUTOFF))
    if key == "rel" and family.takes_level:
        return replace(measure, level=_whole_number(measure, "relevance level", value, MAX_GRADE))
    if key == "judged_only" and value.lower() in ("true", "false"):
        return replace(measure, judged_only=value.lower() == "true")
    if key == "dcg" and family.name in ("DCG", "nDCG") and value in ("log2", "exp-log2"):
        return measure if value == "log2" else replace(measure, family=_SPELLINGS[f"{family.name}_exp"])
    if parameter and key == parameter.name:
        if re.fullmatch(r"[0-9]*\.?[0-9]+|[0-9]+\.", value) and parameter.lowest <= float(value) <= parameter.highest:
            return replace(measure, parameter=float(value))
        raise AssessorError(
            f'In "{measure.name}", {key} must be a number from {parameter.lowest:g} to {parameter.highest:,.7g}.'
        )
    refused = {"cutoff": "a cutoff", "rel": "a relevance level"}.get(key, f'"{key}={value}"')
    raise AssessorError(f'In "{measure.name}", {family.name} does not take {refused}. Write it as in {family.example}.')


def _whole_number(measure: Measure, what: str, value: str, highest: int) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", value) or not 1 <= int(value) <= highest:
        raise AssessorError(f'In "{measure.name}", the {what} must be a whole number from 1 to {highest:,}.')
    return int(value)


def _unknown(name: str) -> AssessorError:
    stem, number = re.sub(r"[@(.].*|[_-]?[0-9]+$", "", name), re.search(r"[0-9]+$", name)
    spellings = {spelling.lower(): spelling for spelling in (*_SPELLINGS, *TREC_SETS)}
    nearest = get_close_matches(stem.lower().strip(), spellings, n=1, cutoff=0.5)
    if not nearest:
        return AssessorError(f'"{name}" is not a measure. Use one of {", ".join(f.example for f in CATALOGUE)}.')
    suggestion, family = spellings[nearest[0]], _FAMILIES.get(nearest[0])
    if family and family.takes_cutoff and number:
        suggestion += f"{'_' if '_cut' in suggestion else '@'}{number[0]}"
    elif family and (family.needs_cutoff or family.parameter is RECALL_LEVEL):
        suggestion = family.example
    return AssessorError(f'"{name}" is not a measure. Did you mean {suggestion}?')


DEFAULT_MEASURES = tuple(parse_measure(name) for name in ("P@10", "MAP", "nDCG", "nDCG@10", "R@100", "Judged@10"))
