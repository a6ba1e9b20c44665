"""Grades coming in from outside, and the qrels that the judgments give."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from assessor.campaign.collection.importing import DEFAULT_OPTIONS, ImportSummary, check_topic_ids, unknown_topics_note
from assessor.campaign.state.answers import CONFLICT, GRADE, NO_ANSWER, WITHDRAWN, Answer, current_answers
from assessor.campaign.state.assessors import BASE, MODEL, PERSON, Assessor, ensure_assessor, filling_words
from assessor.campaign.state.context import Context
from assessor.campaign.state.disputes import count_open
from assessor.campaign.state.frames import frame
from assessor.campaign.state.stale import stale_warnings
from assessor.campaign.state.wordings import load_wordings
from assessor.errors import AssessorError, InputError, Message, Option, Remark, ReplaceNeeded
from assessor.formats.options import Input, ReadOptions, is_path, label_of
from assessor.model import Pair, Progress, Qrels, Scale, Topic, counted, examples, no_progress, storable
from assessor.store.bulk import batches
from assessor.store.database import Transaction
from assessor.store.queries import log
from assessor.store.queries.models import load_promptings
from assessor.store.queries.settings import load_settings
from assessor.store.queries.topics import insert_topics, load_topics

if TYPE_CHECKING:
    from pandas import DataFrame

    from assessor.formats.readers.qrels import Graded

_ASSESSOR = Option("assessor")


class _Read(NamedTuple):
    origin: str
    assessor: str
    grades: dict[Pair, int]
    reasons: dict[Pair, str]
    named_by_text: set[str]


class CampaignQrels:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        source: Input,
        *,
        assessor: str | None = None,
        model: bool = False,
        base: bool = False,
        add_topics: bool = False,
        replace: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Import grades as one assessor's judgments, with their reasons, all or nothing.

        With no `assessor`, each rater of a table is one; with `model`, each file of a folder is, under the file's
        name. `add_topics` makes a topic of each query that is none yet.
        """
        from assessor.formats.readers.rated_queries import new_topics
        from assessor.formats.readers.raters import with_rater_columns

        if model and base:
            raise AssessorError("Grades are a model's or the base qrels, not both. Choose one.")
        notes: list[str] = []
        source = list(source) if isinstance(source, Iterator) else source  # It may be read more than once.
        if assessor is None:
            options = with_rater_columns(source, options)
        elif options.rater_columns:
            raise AssessorError(Message(Option("rater_columns"), " names the assessors. Leave ", _ASSESSOR, " out."))
        topics = dict(self._context.setup().topics)
        new = new_topics(source, options, list(topics.values())) if add_topics else []
        topics |= {topic.id: topic for topic in new}
        if new:
            listed = examples(f'"{topic.title}"' for topic in new)
            notes.append(Remark(f"{counted(len(new), 'topic')} added, from its queries: {listed}."))
        graded = self._graded(source, assessor, model, base, topics, options, notes, progress)
        read = [_one_grade_each(name, *graded[name], notes) for name in graded]
        self._check_ids(read, topics, notes)
        kind = MODEL if model else BASE if base else PERSON
        with self._context.change() as transaction:
            present = load_topics(transaction) if new else {}
            insert_topics(transaction, [topic for topic in new if topic.id not in present])
            counts = [self._save(transaction, each, kind, replace, notes, progress) for each in read]
        added, changed, unchanged = map(sum, zip(*counts, strict=True))
        return ImportSummary("grade", added, changed, unchanged, list(dict.fromkeys(notes)))

    def append(
        self, grades: Mapping[Pair, int], *, assessor: str, model: bool = False, notes: Mapping[Pair, str] | None = None
    ) -> ImportSummary:
        """Store one batch of an assessor's grades in a transaction of its own, each with its note if it has one.

        Their other grades stay. A grade that already stands adds nothing, so a batch can safely be repeated.
        """
        from assessor.formats.readers.qrels import checked_grades

        origin = f"The grades of {assessor}"
        grades = checked_grades(origin, grades)
        unknown = {topic for topic, _ in grades}.difference(self._context.setup().topics)
        with self._context.change() as transaction:
            who = self._grader(transaction, origin, grades, assessor, MODEL if model else PERSON)
            entries = log.entries_of_topics(transaction, {topic for topic, _ in grades})
            answers = _by_pair(entry for entry in entries if entry.assessor_id == who.id and entry.pair in grades)
            added, changed, _ = _differences(grades, answers)
            _append(transaction, who, {pair: grades[pair] for pair in added + changed}, answers, notes or {})
        unchanged = len(grades) - len(added) - len(changed)
        return ImportSummary("grade", len(added), len(changed), unchanged, unknown_topics_note("grades", unknown))

    def grades(
        self, assessor: str | None = None, *, additions_only: bool = False, fill_from: str | None = None
    ) -> Qrels:
        """By topic and document. `additions_only` leaves out the pairs that the base qrels have.

        `fill_from` names a model, whose grades stand in where there is no other.
        """
        snapshot = self._context.snapshots.current()
        grades = {}
        for topic, of_topic in snapshot.qrels(assessor, fill_from).items():
            left_out = snapshot.states[topic].base_grades if additions_only else {}
            if kept := {document: grade for document, grade in of_topic.items() if document not in left_out}:
                grades[topic] = kept
        return grades

    def caveats(
        self, assessor: str | None = None, *, additions_only: bool = False, fill_from: str | None = None
    ) -> list[str]:
        """What somebody who takes these `grades` now should know."""
        snapshot, notes = self._context.snapshots.current(), []
        states = snapshot.states.values()
        if fill_from is not None:
            own, filled = (self.grades(assessor, additions_only=additions_only, fill_from=m) for m in (None, fill_from))
            total = sum(map(len, filled.values()))
            notes.append(f"{filling_words(total - sum(map(len, own.values())), total, snapshot.model(fill_from))}.")
            graded = snapshot.qrels(assessor, fill_from)
            ungraded = sum(len(state.whole_pool.keys() - graded.get(state.id, ())) for state in states)
        else:
            ungraded = sum(len(state.ungraded) for state in states)
        only, model = (None if name is None else snapshot.assessor(name).id for name in (assessor, fill_from))
        notes += stale_warnings(snapshot.setup, states, only, model)
        if assessor is not None:
            return notes
        if fill_from is None and not any(state.qrels for state in states):
            notes.append("There are no grades yet. A model's count only when asked for by name.")
        elif ungraded:
            lacking = sum(len(state.ungraded & state.without_text) for state in states) if fill_from is None else 0
            why = f" No text was imported for {lacking:,} of those." if lacking else ""
            notes.append(f"{counted(ungraded, 'pooled pair')} without a grade: left out, and so not relevant.{why}")
        if disputes := count_open(states, additions_only=additions_only):
            notes.append(f"{counted(disputes, 'disagreement')} still open for adjudication.")
        return notes

    def layout_caveats(self, layout: str | None) -> list[str]:
        """For the front ends: what to check before an export in this layout is used."""
        if layout != "rank-eval":
            return []
        from assessor.campaign.collection.engine_documents import rank_eval_search

        run, index, _ = rank_eval_search(self._context)
        if run:
            return [f'The request has the template of the run {run}. Its index, "{index}", must not be an alias.']
        return [f"Before you send it, put the name of your index in place of {index}, and your search in its template."]

    def table(self, assessor: str | None = None, *, fill_from: str | None = None) -> "DataFrame":
        grades = self.grades(assessor, fill_from=fill_from)
        rows = [(topic, document, grade) for topic in grades for document, grade in sorted(grades[topic].items())]
        return frame(("topic", "document", "grade"), rows)

    def _save(
        self, transaction: Transaction, read: _Read, kind: str, replace: bool, notes: list[str], progress: Progress
    ) -> tuple[int, int, int]:
        """Returns how many grades were added, changed and there already."""
        origin, name, grades, reasons, _ = read
        who = self._grader(transaction, origin, grades, name, kind)
        answers = _by_pair(log.entries_of_assessor(transaction, who.id))
        added, changed, missing = _differences(grades, answers)
        unexplained = {pair for pair, answer in answers.items() if not answer.note and answer.grade == grades.get(pair)}
        changed += [pair for pair in reasons if pair in unexplained]
        unchanged = len(grades) - len(added) - len(changed)
        if not replace and (changed or missing or (added and unchanged)):
            raise ReplaceNeeded(
                f"{origin}: {who.name} already has other grades{' or reasons' * bool(reasons)}. Replacing them changes "
                f"{counted(len(changed), 'judgment')}, withdraws {len(missing):,} and adds {len(added):,}; "
                "the history stays. Under another name they would stand side by side."
            )
        pairs = added + changed + missing
        for index, batch in enumerate(batches(pairs, 10_000)):
            progress("Saving grades", index * 10_000 / len(pairs))
            _append(transaction, who, {pair: grades.get(pair) for pair in batch}, answers, reasons)
        if missing:
            notes.append(f"{counted(len(missing), 'grade')} no longer given, and so withdrawn.")
        if who.set_aside:
            notes.append(f"{who.name} is set aside, so these grades do not count until restored.")
        return len(added), len(changed), unchanged

    def _grader(
        self, transaction: Transaction, origin: str, grades: Mapping[Pair, int], name: str, kind: str
    ) -> Assessor:
        """The assessor who is to have these grades, once they are known to be on the scale."""
        _check_scale(origin, set(grades.values()), load_settings(transaction).scale)
        who = ensure_assessor(transaction, self._context.identity, name, kind)
        if who.id in load_promptings(transaction):
            raise AssessorError(
                f"{who.name} judged here, with a prompt that is on record. Give these grades another name."
            )
        return who

    def _graded(
        self,
        source: Input,
        assessor: str | None,
        model: bool,
        base: bool,
        topics: Mapping[str, Topic],
        options: ReadOptions,
        notes: list[str],
        progress: Progress,
    ) -> dict[str, tuple[Input, list["Graded"]]]:
        """Each assessor's rows, and where they came from."""
        from assessor.formats.readers.judges import Recipient
        from assessor.formats.readers.qrels import files_by_name, read_graded
        from assessor.formats.readers.raters import graded_by_rater

        scale, known = self._context.setup().settings.scale, list(topics.values())
        sources: Mapping[str, Input]
        if assessor is not None:
            sources = {assessor: source}
        elif model and is_path(source) and not str(source).startswith("irds:") and not options.rater_columns:
            sources = files_by_name(source)
            notes.append(Remark(f"{counted(len(sources), 'model')}, named after the files: {examples(sources, 10)}."))
        else:
            progress("Reading qrels", None)
            if base or not (raters := graded_by_rater(source, options, notes, known, scale)):
                raise AssessorError(Message("Say whose grades these are, with ", _ASSESSOR, "."))
            return {name: (source, files) for name, files in raters.items()}
        graded: dict[str, tuple[Input, list[Graded]]] = {}
        for name, each in sources.items():
            progress("Reading qrels", len(graded) / len(sources) or None)
            graded[name] = each, read_graded(each, options, notes, known, Recipient(name, scale, base))
        return graded

    def _check_ids(self, read: Sequence[_Read], topics: Mapping[str, Topic], notes: list[str]) -> None:
        """The raters of one table are checked together, since each may have graded only a few topics."""
        from assessor.campaign.collection.document_ids import notes_on_grades

        for origin in dict.fromkeys(each.origin for each in read):
            own = [each for each in read if each.origin == origin]
            grades = {pair: grade for each in own for pair, grade in each.grades.items()}
            graded = {topic for topic, _ in grades}
            unknown = check_topic_ids(origin, graded, topics)
            if unknown and set(unknown) <= {topic for each in own for topic in each.named_by_text}:
                kept = f"The campaign lacks {counted(len(unknown), 'topic')}, whose grades count once it has them. "
                notes.append(Message(kept, "To make topics of these queries, use ", Option("add_topics"), "."))
            elif unknown:
                notes += unknown_topics_note("grades", unknown) + _position_note(topics, graded)
            with self._context.database.read() as transaction:
                notes += notes_on_grades(transaction, grades)


def _one_grade_each(assessor: str, source: Input, files: Sequence["Graded"], notes: list[str]) -> _Read:
    from assessor.formats.readers.qrels import one_grade_per_pair, reasons_for

    qrels = one_grade_per_pair(files, notes)
    grades = {(topic, document): grade for topic in qrels for document, grade in qrels[topic].items()}
    named_by_text = {topic for graded in files for topic in graded.pairs.queries}
    return _Read(label_of(source, "qrels"), assessor, grades, reasons_for(files, qrels), named_by_text)


def _position_note(topics: Iterable[str], graded: Collection[str]) -> list[str]:
    if not (ungraded := [topic for topic in topics if topic not in graded]):
        return []
    return [
        Message(
            f"It has no grades for {counted(len(ungraded), 'topic')} of the campaign ({examples(ungraded)}). "
            "If these qrels number topics by position, as Cranfield's do, their grades are on the wrong "
            "topics: import the topics into a new campaign with ",
            Option("number_by_position"),
            ".",
        )
    ]


def _check_scale(origin: str, found: Collection[int], scale: Scale) -> None:
    if not set(scale.values).issuperset(found):
        raise InputError(
            origin,
            f"It has the grades {_listed(found)}, but the campaign's scale has {_listed(scale.values)}.",
            Message("Add the missing grades to the scale, or map them with ", Option("grade_map"), ' "OLD=NEW,...".'),
        )


def _listed(grades: Collection[int]) -> str:
    return ", ".join(map(str, sorted(grades)))


def _differences(
    grades: Mapping[Pair, int], answers: Mapping[Pair, Answer]
) -> tuple[list[Pair], list[Pair], list[Pair]]:
    """The pairs whose grade is new, different and gone."""
    before = {pair: answer.grade for pair, answer in answers.items() if answer.kind in (GRADE, CONFLICT)}
    return (
        [pair for pair in grades if pair not in before],
        [pair for pair, grade in grades.items() if before.get(pair, grade) != grade],
        [pair for pair in before if pair not in grades],
    )


def _by_pair(entries: Iterable[log.Entry]) -> dict[Pair, Answer]:
    """One assessor's current answers."""
    return {key[:2]: answer for key, answer in current_answers(entries).items()}


def _append(
    transaction: Transaction,
    who: Assessor,
    grades: Mapping[Pair, int | None],
    answers: Mapping[Pair, Answer],
    notes: Mapping[Pair, str],
) -> None:
    """Log each grade in place of the assessor's current answer. None withdraws that."""
    wordings = load_wordings(transaction)
    entries = [
        log.new_entry(
            who.id,
            pair,
            WITHDRAWN if grade is None else GRADE,
            grade,
            replaces=answers.get(pair, NO_ANSWER).entries,
            note=storable(notes.get(pair, "")),
            wording=wordings.of(pair) if wordings and grade is not None else "",
        )
        for pair, grade in grades.items()
    ]
    log.append(transaction, entries)
