"""Keeping track of the passages in an import: their order, and what becomes of those that were there before."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from assessor.campaign.collection.importing import count_judgments
from assessor.errors import AssessorError, Message, Option, ReplaceNeeded
from assessor.model import Document, Passage, counted, examples
from assessor.store.database import Transaction
from assessor.store.queries import documents as stored_documents
from assessor.store.queries import passages as stored

_NUMBER = re.compile(r"([0-9]+)")
_NUMBERED = re.compile(r"[\W_][^\W\d]*?[\W_]?[0-9]+([\W_]|$)")

Siblings = dict[str, Passage]
"""One parent's passages, by id."""


class Arrivals:
    def __init__(self, most_words: int | None = None) -> None:
        """`most_words` is given if the import splits, since a document that stays whole then has no passages."""
        self._most_words = most_words
        self._by_parent: dict[str, Siblings] = {}
        self._unsplit: set[str] = set()

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        """They go on as plain documents. `save` makes passages of them."""
        for document in documents:
            if document.passage:
                self._by_parent.setdefault(document.passage.parent, {})[document.id] = document.passage
                yield replace(document, passage=None)
            else:
                if self._most_words:
                    self._unsplit.add(document.id)
                yield document

    def outdated(self, transaction: Transaction, changed: Collection[str], *, replace: bool) -> list[str]:
        """The stored passages that their parents no longer have. Refuses what would give a grade to other text."""
        split = {parent: each for parent, each in self._by_parent.items() if _are_split(each)}
        known = stored.passages_of(transaction, {*split, *self._unsplit})
        known = {parent: siblings for parent, siblings in known.items() if _are_split(siblings)}
        for parent, siblings in split.items():
            for key in siblings:
                if key in self._unsplit or (key in changed and key not in known.get(parent, ())):
                    raise AssessorError(
                        f'A passage of "{parent}" would get the id "{key}", which another document has. '
                        f'Give "{parent}" another id, or import it without ' + Message(Option("split"), ".")
                    )
        outdated = [key for parent in known for key in known[parent] if key not in split.get(parent, ())]
        concerned = {*outdated, *changed}
        resized = {
            key: passage.most_words
            for siblings in known.values()
            for key, passage in siblings.items()
            if key in concerned and self._most_words not in (None, passage.most_words)
        }
        if resized:
            _check_resizing(transaction, resized, replace)
        return outdated

    def save(self, transaction: Transaction, notes: list[str], *, in_order: bool = True) -> int:
        """Returns how many passages are new, or have moved. `in_order` is whether they came in their file's order."""
        known = stored.passages_of(transaction, {*self._by_parent, *self._ids_made_elsewhere()})
        moved: Siblings = {}
        unordered = []
        for parent, arrived in self._by_parent.items():
            before = known.get(parent, {})
            if not _are_split(arrived):
                if _are_split(before):
                    continue
                # Where `doc_3_1` is a passage of `doc_3`, that is none of `doc`.
                arrived = {key: each for key, each in arrived.items() if not (key in known or key in self._by_parent)}
                if not (in_order or before or _have_positions(arrived) or _are_series(arrived)):
                    unordered.append(parent)
                arrived = _numbered(arrived, before, in_order)
            moved |= {key: passage for key, passage in arrived.items() if before.get(key) != passage}
        stored.delete_passages(transaction, moved)
        stored.insert_passages(transaction, moved.items())
        if moved:
            stored_documents.renew_revision(transaction)
            notes += self._notes(transaction, moved, unordered)
        return len(moved)

    def _ids_made_elsewhere(self) -> Iterator[str]:
        return (key for siblings in self._by_parent.values() if not _are_split(siblings) for key in siblings)

    def _notes(self, transaction: Transaction, moved: Siblings, unordered: Collection[str]) -> Iterator[str]:
        parents = {passage.parent for passage in moved.values()}
        if not _are_split(moved):
            yield f"Found the parents of {counted(len(moved), 'passage')}: {examples(sorted(parents))}."
        if unordered:
            yield Message(
                f"The ids do not tell the order of the passages of {examples(unordered)}. Name a field that does with ",
                Option("position_field"),
                ", or import their file again with this option, which takes the file's order.",
            )
        if whole := sorted(stored_documents.load_fingerprints(transaction, parents - moved.keys())):
            yield (
                f"{counted(len(whole), 'parent')} also here in one piece ({examples(whole)}). "
                "Search and built-in runs rank only the passages."
            )


def joined(transaction: Transaction, parent: str) -> Document | None:
    """The text of its passages, if it has any."""
    ids = stored.passages_of(transaction, [parent]).get(parent, {})
    found = stored_documents.load_documents(transaction, ids)
    passages = [found[key] for key in ids]
    return Document(parent, passages[0].title, "\n\n".join(each.text for each in passages)) if passages else None


def _check_resizing(transaction: Transaction, sizes: Mapping[str, int | None], replace: bool) -> None:
    size = next(iter(sizes.values()))
    cause = (
        f"These documents were split into passages of up to {size:,} words before. With another size, "
        f"{counted(len(sizes), 'id')} ({examples(sizes)}) would stand for other text, or for none."
    )
    if judgments := count_judgments(transaction, lambda pair: pair[1] in sizes):
        raise AssessorError(
            Message(
                f"{cause} That would falsify {counted(judgments, 'judgment')}. Keep ",
                Option("split", str(size)),
                ", or try the other size in a new campaign.",
            )
        )
    if not replace:
        raise ReplaceNeeded(f"{cause} None is judged, but any runs and pool over them must then be made again.")


def _are_split(siblings: Siblings) -> bool:
    return any(passage.most_words for passage in siblings.values())


def _have_positions(siblings: Siblings) -> bool:
    return all(passage.number >= 0 for passage in siblings.values())


def _are_series(siblings: Siblings) -> bool:
    """Whether the ids differ only in numbers, or go on from the parent's with one. Random ids tell no order."""
    return len({_NUMBER.sub("0", key) for key in siblings}) <= 1 or all(
        key.startswith(each.parent) and _NUMBERED.match(key, len(each.parent)) for key, each in siblings.items()
    )


def _numbered(arrived: Siblings, before: Siblings, in_order: bool) -> Siblings:
    """By their given positions, else by the numbers in their ids, else as they came."""
    if _have_positions(arrived):
        return arrived
    together = arrived if in_order and arrived.keys() >= before.keys() else before | arrived
    ids = sorted(together, key=_by_numbers) if _are_series(together) else together
    return {key: together[key]._replace(number=number) for number, key in enumerate(ids, 1)}


def _by_numbers(key: str) -> list[tuple[int, str]]:
    return [(len(number.lstrip("0")), number.lstrip("0")) for number in _NUMBER.findall(key)]
