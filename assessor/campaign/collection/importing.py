"""What all imports share: their summary and their checks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NoReturn

from assessor.campaign.collection.concerns import Concern
from assessor.campaign.state.answers import WITHDRAWN, current_answers
from assessor.errors import InputError, Message, Option, ReplaceNeeded
from assessor.formats.options import ReadOptions
from assessor.model import Pair, counted, examples, id_order
from assessor.store.database import Transaction
from assessor.store.queries import log

DEFAULT_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class ImportSummary:
    noun: str
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        parts = [f"{counted(self.added, self.noun)} added"]
        if self.replaced:
            parts.append(f"{self.replaced:,} replaced")
        if self.unchanged:
            parts.append(f"{self.unchanged:,} already there")
        return ", ".join(parts) + "."


def count_judgments(transaction: Transaction, concerned: Callable[[Pair], bool]) -> int:
    answers = current_answers(entry for entry in log.entries_after(transaction) if concerned(entry.pair))
    return sum(answer.kind != WITHDRAWN for answer in answers.values())


def replacing(
    transaction: Transaction,
    origins: Sequence[str],
    ids: Collection[str],
    concern: Concern,
    replace: bool,
    meaning_changed: bool | None,
) -> list[str]:
    """Before topics or documents with these ids are replaced: refuses, or records that and returns the notes."""
    if not replace:
        refusal = f"{_refusal(origins, concern.kind, ids, str(concern))} {concern.old_runs}".rstrip()
        raise ReplaceNeeded(refusal, asks_meaning=concern.asks_meaning)
    return [_replaced(concern.kind, ids, str(concern)), *concern.record(transaction, meaning_changed)]


def refuse_other_content(origins: Sequence[str], noun: str, ids: Collection[str], judgments: int) -> NoReturn:
    raise ReplaceNeeded(_refusal(origins, noun, ids, counted(judgments, "judgment")))


def replaced_note(noun: str, ids: Collection[str], judgments: int) -> str:
    return _replaced(noun, ids, counted(judgments, "judgment"))


def _refusal(origins: Sequence[str], noun: str, ids: Collection[str], concerned: str) -> str:
    return (
        f"{examples(origins)}: {counted(len(ids), noun)} already here with other content ({examples(ids)}). "
        f"Replacing concerns {concerned}, and deletes none."
    )


def _replaced(noun: str, ids: Collection[str], concerned: str) -> str:
    return f"Replacing {counted(len(ids), noun)} ({examples(ids)}) concerns {concerned}, all kept."


def check_topic_ids(origin: str, found: Collection[str], known: Collection[str]) -> list[str]:
    """Refuse an input that shares no topic with the campaign. Returns the ids that the campaign lacks."""
    unknown = sorted(set(found).difference(known), key=id_order)
    if known and unknown and len(unknown) == len(found):
        raise InputError(
            origin,
            f'None of its topics is in the campaign: it has "{unknown[0]}", the campaign has "{next(iter(known))}".',
            Message("Import its topics first, or make the ids match with ", Option("replace_prefix"), " OLD=NEW."),
        )
    return unknown


def unknown_topics_note(what: str, unknown: Collection[str]) -> list[str]:
    if not unknown:
        return []
    listed = examples(sorted(unknown, key=id_order))
    return [
        f"The campaign lacks {counted(len(unknown), 'topic')} ({listed}). "
        f"Their {what} are kept, and count once you import those topics."
    ]
