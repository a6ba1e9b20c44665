"""A campaign's runs."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace as replaced
from math import nan
from typing import TYPE_CHECKING, Any

from assessor.campaign.collection.document_ids import notes_on_runs, top_documents
from assessor.campaign.collection.importing import (
    DEFAULT_OPTIONS,
    ImportSummary,
    check_topic_ids,
    count_judgments,
    refuse_other_content,
    replaced_note,
    unknown_topics_note,
)
from assessor.campaign.collection.ranker_runs import Recipe, corpus_caution, made_runs, varied_recipes
from assessor.campaign.collection.run_checks import Intake, RunChecker
from assessor.campaign.collection.run_labels import describe_runs, group_arrivals, label_runs
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.response_times import TIME_COLUMNS, Speed, load_speeds, time_rows
from assessor.campaign.state.run_cache import require_run
from assessor.errors import AssessorError, ReplaceNeeded
from assessor.formats.options import Input, ReadOptions, label_of
from assessor.formats.readers.groups import RunLabel, read_groups
from assessor.formats.readers.run_inputs import RunInput, run_inputs
from assessor.formats.readers.runs import check_run, labelled_runs
from assessor.formats.readers.times import read_times
from assessor.model import Progress, counted, examples, no_progress, storable
from assessor.ranking import Run
from assessor.search.rankers import Ranker
from assessor.store.database import Transaction
from assessor.store.queries import runs as stored
from assessor.store.queries.run_checksums import load_parquet
from assessor.store.queries.run_lines import content_digest, decode, encode
from assessor.store.queries.runs import RunRecord

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["RunRecord", "Runs"]


class Runs:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._checker = RunChecker(context)

    def add(
        self,
        *sources: Input,
        groups: "Input | None" = None,
        name: str | None = None,
        replace: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Import runs, all or nothing. One that no groups file has named is a group of its own."""
        labels = None if groups is None else read_groups(groups, options)
        notes: list[str] = []
        runs = self._read(run_inputs(sources, options, name), notes, progress)
        return self._save(runs, labels, replace, notes, progress)

    def _read(self, inputs: Sequence[RunInput], notes: list[str], progress: Progress) -> Iterator[tuple[str, Run]]:
        topics, tops = self._context.setup().topics, {}

        def check(label: str, run: Run) -> None:
            check_topic_ids(label, run.topics, topics)

        for label, run in labelled_runs(inputs, notes, list(topics.values()), progress, check):
            tops[run.name] = top_documents(run)
            yield label, run
        notes += notes_on_runs(self._context.database, tops)

    def save(
        self,
        origin: str,
        runs: Iterable[Run],
        *,
        groups: Mapping[str, str] | None = None,
        replace: bool = False,
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Store runs that other code has made, with the checks of `add`. `origin` names that code in messages.

        Each run's `method` and `milliseconds` are kept with it.
        """

        def checked() -> Iterator[tuple[str, Run]]:
            for run in runs:
                check_run(origin, run)
                yield origin, run

        labels = {name: RunLabel(group) for name, group in (groups or {}).items()}
        return self._save(checked(), labels, replace, [], progress)

    def make(
        self,
        ranker: str = "bm25",
        *,
        name: str | None = None,
        depth: int = 1000,
        query: str = "title",
        replace: bool = False,
        progress: Progress = no_progress,
        **choices: Any,
    ) -> ImportSummary:
        """Rank the documents for each topic's `title`, `description` or `both`. `choices` are as for `search`."""
        recipe = Recipe(ranker if name is None else storable(name.strip()), Ranker.of(ranker, **choices), query)
        return self._make([recipe], depth, replace, progress)

    def make_varied(
        self, *, depth: int = 1000, replace: bool = False, progress: Progress = no_progress
    ) -> ImportSummary:
        """Make several runs that find different documents, for pooling."""
        return self._make(varied_recipes(self._context), depth, replace, progress)

    def corpus_caution(self) -> str:
        """Why a ranker's run would be no fair baseline; empty if nothing speaks against it."""
        return corpus_caution(self._context)

    def _make(self, recipes: Sequence[Recipe], depth: int, replace: bool, progress: Progress) -> ImportSummary:
        notes: list[str] = []
        runs = made_runs(self._context, recipes, depth, notes, progress)
        return self._save((("The built-in ranker", run) for run in runs), None, replace, notes, progress)

    def _save(
        self,
        runs: Iterable[tuple[str, Run]],
        labels: Mapping[str, RunLabel] | None,
        replace: bool,
        notes: list[str],
        progress: Progress,
    ) -> ImportSummary:
        origins, incoming = self._encode(runs, notes)
        progress("Saving runs", None)
        with self._context.change() as transaction:
            known, timed = stored.load_records(transaction), stored.load_times(transaction)
            new = [record for record, *_ in incoming if record.name not in known]
            changed = [record.name for record, *_ in incoming if known.get(record.name, record).digest != record.digest]
            if changed:
                judgments = _judgments_on(transaction, [known[name] for name in changed])
                if not replace:
                    refuse_other_content(
                        list(dict.fromkeys(origins[name] for name in changed)), "run", changed, judgments
                    )
                notes.append(replaced_note("run", changed, judgments))
            for record, parquet, milliseconds in incoming:
                if old := known.get(record.name):
                    record = replaced(record, group_name=old.group_name, priority=old.priority)
                if old is None or old.digest != record.digest:
                    stored.save_run(transaction, record, parquet)
                # Making the same run again changes nothing, not even its times, unless that is asked for.
                may_take = (replace or record.name not in timed) and (record.method or milliseconds)
                if old is None or old.digest != record.digest or may_take:
                    stored.save_making(transaction, record.name, record.method, milliseconds)
            if labels:
                label_runs(transaction, labels)
            notes += group_arrivals(transaction, new, labels or ())
        return ImportSummary("run", len(new), len(changed), len(incoming) - len(new) - len(changed), notes)

    def add_groups(self, source: Input, *, options: ReadOptions = DEFAULT_OPTIONS) -> ImportSummary:
        """Take runs' groups, types and descriptions from a file. It also holds for runs that come later."""
        labels = read_groups(source, options)
        with self._context.change() as transaction:
            known = stored.load_records(transaction)
            if known and labels.keys().isdisjoint(known):
                raise AssessorError(
                    label_of(source, "groups") + " names none of the campaign's runs. Import the runs first."
                )
            label_runs(transaction, labels)
            changed = sum(record != known[name] for name, record in stored.load_records(transaction).items())
        unknown = [name for name in labels if name not in known]
        note = f"{counted(len(unknown), 'run')} not in the campaign: {examples(unknown)}. The groups are kept for them."
        unchanged = len(labels) - len(unknown) - changed
        return ImportSummary("group membership", changed, 0, unchanged, [note] if unknown else [])

    def add_times(
        self, source: Input, *, run: str | None = None, replace: bool = False, options: ReadOptions = DEFAULT_OPTIONS
    ) -> ImportSummary:
        """Import response times for the runs that are here. `run` is for a table that has no column of runs."""
        notes: list[str] = []
        topics, origin = self._context.setup().topics, label_of(source, "times")
        times = read_times(source, options, notes, list(topics.values()), run)
        notes += unknown_topics_note("times", check_topic_ids(origin, set().union(*times.values()), topics))
        with self._context.change() as transaction:
            records, known = stored.load_records(transaction), stored.load_times(transaction)
            if unknown := [name for name in times if name not in records]:
                if len(unknown) == len(times):
                    raise AssessorError(f"{origin}: There is no run named {examples(unknown)}. Import the runs first.")
                notes.append(f"{counted(len(unknown), 'run')} not in the campaign: {examples(unknown)}.")
            given = [(name, topic, value) for name in times if name in records for topic, value in times[name].items()]
            again = [
                (name, known[name][topic] != value) for name, topic, value in given if topic in known.get(name, ())
            ]
            if (changed := [name for name, differs in again if differs]) and not replace:
                raise ReplaceNeeded(f"{origin}: Other times are here already for {examples(dict.fromkeys(changed))}.")
            for name in times.keys() & records.keys():
                stored.save_making(transaction, name, records[name].method, known.get(name, {}) | times[name])
        return ImportSummary("response time", len(given) - len(again), len(changed), len(again) - len(changed), notes)

    def remove(self, *names: str) -> None:
        """Their pooled pairs and the judgments of those stay."""
        with self._context.change() as transaction:
            known = stored.load_records(transaction)
            for name in names:
                stored.delete_run(transaction, require_run(known, name).name)

    def regroup(self, *names: str, group: str) -> None:
        if not group.strip():
            raise AssessorError("A group needs a name.")
        with self._context.change() as transaction:
            known = stored.load_records(transaction)
            label_runs(
                transaction, {require_run(known, name).name: RunLabel(storable(group.strip())) for name in names}
            )

    def describe(self, *names: str, type: str | None = None, description: str | None = None) -> None:
        """`type` is any short text, such as manual or baseline. None leaves a part as it is, and "" clears it."""
        given = {"type": type, "description": description}
        parts = {part: storable(text.strip()) for part, text in given.items() if text is not None}
        with self._context.change() as transaction:
            known = stored.load_records(transaction)
            describe_runs(transaction, [require_run(known, name).name for name in names], parts)

    def prioritize(self, name: str, priority: int) -> None:
        """Where the runs per group are capped, a group's lowest numbers are pooled; ties go by name."""
        with self._context.change() as transaction:
            require_run(stored.load_records(transaction), name)
            stored.update_run(transaction, name, {"priority": priority})

    def records(self) -> dict[str, RunRecord]:
        with self._context.database.read() as transaction:
            return stored.load_records(transaction)

    def table(self) -> "DataFrame":
        """With each run's method, its response times over the topics in use, and its type and description."""
        topics = self._context.setup().topics_in_use
        with self._context.database.read() as transaction:
            records, speeds = stored.load_records(transaction), load_speeds(transaction, topics)
        rows = [
            (
                *(run.name, run.group_name, run.priority, run.tag, run.topic_count, run.line_count, run.method),
                *speeds.get(run.name, [nan] * len(Speed._fields)),
                *(run.type, run.description),
            )
            for run in records.values()
        ]
        columns = "run", "group", "priority", "tag", "topics", "lines", "method", *Speed._fields, "type", "description"
        return frame(columns, rows)

    def times(self) -> "DataFrame":
        """Columns run, topic and milliseconds."""
        with self._context.database.read() as transaction:
            return frame(TIME_COLUMNS, time_rows(transaction))

    def intake(self, depth: int | None = None) -> Intake:
        """What is odd about each run. Ties are counted across `depth`: by default the pool's, or 10 before pooling."""
        return self._checker.report(depth)

    def lines(self, name: str, topic: str) -> "DataFrame":
        """A run's documents for one topic, in ranking order."""
        run = self._context.run_cache.load(name)
        start, end = run.offsets[run.topics.index(topic) :][:2] if topic in run.topics else (0, 0)
        ranked = zip(run.documents[start:end].to_pylist(), run.scores[start:end].tolist(), strict=True)
        return frame(("rank", "document", "score"), ((rank, *line) for rank, line in enumerate(ranked, 1)))

    def _encode(
        self, runs: Iterable[tuple[str, Run]], notes: list[str]
    ) -> tuple[dict[str, str], list[tuple[RunRecord, bytes, Mapping[str, float]]]]:
        """Where each run came from, by name, and the runs as they are stored. Only one is held unpacked at a time."""
        topics = self._context.setup().topics
        origins: dict[str, str] = {}
        incoming, unknown = [], set()
        for origin, run in runs:
            if not run.name.strip():
                raise AssessorError(f"{origin}: A run's name must not be empty.")
            if run.name in origins:
                raise AssessorError(
                    f'Two runs would be called "{run.name}". Name each: {{"bm25": run, "dense": other}}.'
                )
            origins[run.name] = origin
            unknown.update(check_topic_ids(origin, run.topics, topics))
            incoming.append((_record(run), encode(run), run.milliseconds))
        if misranked := [record.name for record, *_ in incoming if record.misranked_topics]:
            notes.append(f"Ranks disagree with scores in {examples(misranked)}. The scores decide, as in trec_eval.")
        notes += unknown_topics_note("lines", unknown)
        return origins, incoming


def _record(run: Run) -> RunRecord:
    counts = len(run.topics), len(run.documents), run.misranked_topics
    return RunRecord(run.name, run.tag, run.name, 1, *counts, content_digest(run), run.method)


def _judgments_on(transaction: Transaction, records: Collection[RunRecord]) -> int:
    retrieved: dict[str, set[str]] = {}
    for record in records:
        run = decode(record, load_parquet(transaction, record.name))
        for topic, start, end in zip(run.topics, run.offsets, run.offsets[1:], strict=False):
            retrieved.setdefault(topic, set()).update(run.documents[start:end].to_pylist())
    return count_judgments(transaction, lambda pair: pair[1] in retrieved.get(pair[0], ()))
