"""Runs from search engines."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as replaced
from datetime import date
from itertools import chain, count
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np

from assessor.arrays import to_strings
from assessor.campaign.collection.documents import Documents
from assessor.campaign.collection.engine_documents import documents_of, saved_engines, worth_saving
from assessor.campaign.collection.importing import ImportSummary
from assessor.campaign.collection.runs import Runs
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.errors import AssessorError, Message, Option, Remark
from assessor.formats.hits import Hit
from assessor.model import Document, Progress, Topic, counted, examples, id_order, no_progress, storable
from assessor.ranking import Run
from assessor.services.engine import Engine
from assessor.services.templates import DEPTH, Template
from assessor.store.queries.engines import save_engine

if TYPE_CHECKING:
    from pandas import DataFrame

    from assessor.services.searching import Ranking

_KINDS = {"opensearch": "OpenSearch or Elasticsearch", "solr": "Solr", "json": "A JSON service"}
_DATED = re.compile(r"-\d{4}-\d\d-\d\d(-\d+)?$")


@dataclass(frozen=True)
class Trial:
    """One search, of which nothing is stored."""

    request: str
    """As it was sent, without any secret."""
    hits: "DataFrame"
    """`rank`, `document`, the engine's own `score`, `title` and `text`."""
    fields: Sequence[str]
    """The hits' other fields."""
    milliseconds: float
    notes: Sequence[str]

    def __str__(self) -> str:
        fields = f" Other fields: {examples(self.fields, 6)}." if self.fields else ""
        return f"{counted(len(self.hits), 'hit')} in {self.milliseconds:,.0f} ms.{fields}"


class Engines:
    def __init__(self, context: Context, runs: Runs, documents: Documents) -> None:
        self._context = context
        self._runs = runs
        self._documents = documents

    def run(
        self, engine: Engine, name: str, *, replace: bool = False, progress: Progress = no_progress
    ) -> ImportSummary:
        """Send each topic's title, and store the run and its documents. If one search fails, nothing is stored."""
        from assessor.services.searching import Searcher

        self._context.refuse_packet()
        if not (name := storable(name.strip())):
            raise AssessorError(Message("Give the run a name, with ", Option("name"), "."))
        notes: list[str] = []
        topics = self._topics(notes)
        rankings: dict[str, Ranking] = {}
        firsts: dict[str, Hit] = {}

        def new_hits() -> Iterator[Hit]:
            for topic, ranking in searcher.rankings(topics, progress):
                for hit in ranking.hits:
                    if hit.id not in firsts:
                        # Without its fields, which in a deep run would fill the memory.
                        firsts[hit.id] = Hit(hit.id, None, None, "")
                        yield hit
                rankings[topic.id] = replaced(ranking, hits=[firsts[hit.id] for hit in ranking.hits])

        on_fields: list[str] = []
        with Searcher(engine) as searcher:
            template = searcher.template
            documents = documents_of(engine, new_hits(), on_fields)
        if not firsts:
            raise AssessorError(
                f"None of the {counted(len(topics), 'topic')} has any hit, so there is no run to store. "
                "Check the index and the template's field names."
            )
        lines = sum(len(ranking.hits) for ranking in rankings.values())
        notes.append(Remark(f"{name} has {counted(lines, 'hit')} for {counted(len(topics), 'topic')}."))
        notes += _remarks(template, [(topic.title, rankings[topic.id]) for topic in topics])
        notes += on_fields
        origin = urlsplit(engine.address).netloc
        summary = self._runs.save(origin, [_run(name, template, rankings)], replace=replace, progress=progress)
        if replace or not summary.unchanged or name not in self.saved():
            with self._context.change() as transaction:
                save_engine(transaction, name, replaced(engine, depth=template.depth).settings())
        saving = worth_saving(self._context, documents, replace, notes)
        saved = self._documents.save(origin, saving, replace=True, from_engine=True)
        if saved.added or saved.replaced:
            notes += [Remark(str(saved)), *saved.notes]
        if without := len(firsts) - len(documents):
            remedy = "Import their text." if template.dialect == "json" else "After pooling, fetch any missing text."
            notes.append(f"{counted(without, 'document')} came with no fields. {remedy}")
        return replaced(summary, notes=[*summary.notes, *notes])

    def run_again(
        self,
        run: str,
        *,
        name: str | None = None,
        replace: bool = False,
        progress: Progress = no_progress,
        **changes: Any,
    ) -> ImportSummary:
        """Ask as for an earlier run, which stays. `changes` are fields of `Engine`, such as `secret`."""
        engine, name = replaced(self.of(run), **changes), name or self.next_name(run)
        return self.run(engine, name, replace=replace, progress=progress)

    def try_out(self, engine: Engine, topic: str | None = None, *, progress: Progress = no_progress) -> Trial:
        """Search for one topic, by default the first. What is no topic's id is searched for as it is."""
        from assessor.services.searching import Searcher

        self._context.refuse_packet()
        tried = self._topics([])[0] if topic is None else self._context.setup().topics.get(topic, Topic("", topic))
        with Searcher(engine) as searcher:
            template = searcher.template
            ((_, ranking),) = searcher.rankings([tried], progress)
        notes = _remarks(template, [(tried.title, ranking)])
        documents = {each.id: each for each in documents_of(engine, ranking.hits, notes)}
        shown = ((hit, documents.get(hit.id, Document(hit.id))) for hit in ranking.hits)
        rows = [(rank, hit.id, hit.score, each.title, each.text) for rank, (hit, each) in enumerate(shown, 1)]
        request = template.request(tried.title)
        body = "" if request.body is None else f"\n{json.dumps(request.body, ensure_ascii=False)}"
        return Trial(
            storable(template.login.hide(f"{'POST' if body else 'GET'} {request.url}{body}")),
            frame(("rank", "document", "score", "title", "text"), rows),
            list(dict.fromkeys(name for each in documents.values() for name in each.fields)),
            1000 * ranking.seconds,
            notes,
        )

    def saved(self) -> dict[str, Engine]:
        """How each run from an engine was asked for, by its name, newest first."""
        return saved_engines(self._context)

    def of(self, run: str) -> Engine:
        saved = self.saved()
        if run not in saved:
            others = f" These are: {examples(saved, 10)}." if saved else ""
            raise AssessorError(f'No run called "{run}" was made from an engine.{others}')
        return saved[run]

    def next_name(self, run: str) -> str:
        """The name with today's date, and a number if that is taken."""
        dated, taken = f"{_DATED.sub('', run)}-{date.today()}", self._runs.records()
        return next(name for name in chain([dated], (f"{dated}-{n}" for n in count(2))) if name not in taken)

    def _topics(self, notes: list[str]) -> list[Topic]:
        setup = self._context.setup()
        topics = [setup.topics[topic] for topic in sorted(setup.topics_in_use, key=id_order)]
        if not topics:
            raise AssessorError("There are no topics to search for. Import or write some first.")
        if untitled := [topic.id for topic in topics if not topic.title.strip()]:
            notes.append(
                f"The description was sent for {counted(len(untitled), 'topic')} with no title: {examples(untitled)}."
            )
        return [topic if topic.title.strip() else replaced(topic, title=topic.description) for topic in topics]


def _run(name: str, template: Template, rankings: Mapping[str, "Ranking"]) -> Run:
    """Scores count down from the depth, since only they decide the order, and an engine's may be tied or null."""
    topics = to_strings(topic for topic, ranking in rankings.items() for _ in ranking.hits)
    documents = to_strings(hit.id for ranking in rankings.values() for hit in ranking.hits)
    scores = np.concatenate([template.depth - np.arange(len(each.hits), dtype=float) for each in rankings.values()])
    return replaced(
        Run.from_lines(name, "_".join(name.split()), topics, documents, scores),
        method=f"{_KINDS[template.dialect]}; the topics' titles; depth {template.depth:,}",
        milliseconds={topic: 1000 * ranking.seconds for topic, ranking in rankings.items()},
    )


def _remarks(template: Template, rankings: Sequence[tuple[str, "Ranking"]]) -> list[str]:
    """Each ranking comes with its query."""

    def listed(queries: Sequence[str]) -> str:
        return f"{counted(len(queries), 'topic')} ({examples(queries)})"

    notes = []
    if empty := [query for query, ranking in rankings if not ranking.hits]:
        notes.append(f"No hits for {listed(empty)}.")
    if repeating := [query for query, ranking in rankings if ranking.repeats]:
        notes.append(f"A document came more than once for {listed(repeating)}. Its first place counts.")
    longest = max(len(ranking.hits) + ranking.repeats for _, ranking in rankings)
    if template.dialect == "json" and 0 < longest < template.depth:
        remedy = f"To ask for {template.depth:,}, write {DEPTH} where the template says how many."
        limited = f"{template.depth:,} were asked for, so the service may have a limit of its own."
        notes.append(
            f"No ranking has more than {counted(longest, 'hit')}. {limited if template.asks_for_depth else remedy}"
        )
    elif short := [query for query, ranking in rankings if ranking.held_back]:
        notes.append(
            f"For {listed(short)} the engine sent fewer than {template.depth:,} hits, though more documents match. "
            "It may collapse them, or have a limit of its own."
        )
    return notes
