"""What leaves a campaign as a file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, get_args

from assessor.campaign.collection.documents import Documents
from assessor.campaign.collection.qrels import CampaignQrels
from assessor.campaign.collection.topics import Topics
from assessor.campaign.models.prompts import document_text, topic_text
from assessor.campaign.models.shown import shown_pairs
from assessor.campaign.state.answers import WITHDRAWN, current_answers
from assessor.campaign.state.context import Context
from assessor.campaign.state.short_reads import whole_log
from assessor.campaign.state.wordings import load_wordings
from assessor.errors import AssessorError, Message, Option
from assessor.formats import export
from assessor.formats.io.output import write_text
from assessor.formats.options import ReadOptions
from assessor.model import Qrels, counted, examples, id_order
from assessor.store.queries import team
from assessor.store.queries.settings import load_version
from assessor.store.recovery.integrity import check_database

ExportKind = Literal["qrels", "pool", "pairs", "judgments", "topics", "documents", "run"]
Layout = Literal["trec", "beir", "tsv", "jsonl", "quepid", "workbench", "rank-eval", "ranklib"]

LAYOUTS: Mapping[str, tuple[Layout, ...]] = {
    "qrels": ("trec", "beir", "quepid", "workbench", "rank-eval", "ranklib"),
    "topics": ("jsonl", "trec", "tsv"),
}
"""The first of each kind is its usual one."""

JUDGMENT_COLUMNS = (
    "topic",
    "document",
    "assessor",
    "grade",
    "answer",
    "note",
    "evidence",
    "seconds",
    "time",
    "made_in",
    "wording",
    "stale",
)


def export_lines(
    context: Context,
    kind: ExportKind,
    assessor: str | None,
    layout: Layout | None,
    additions_only: bool,
    fill_from: str | None,
    run: str | None,
) -> Iterator[str]:
    if assessor is not None and kind not in ("qrels", "judgments"):
        raise AssessorError("Only qrels and judgments can be exported for one assessor.")
    if kind != "qrels" and additions_only:
        raise AssessorError("Only qrels have additions.")
    chosen = _layout(kind, layout)
    if kind != "qrels" and fill_from is not None:
        raise AssessorError("Only qrels can be filled with a model's grades.")
    if (kind == "run") != (run is not None):
        advice = "Name the run to export, with " if run is None else "Only a run is exported with "
        raise AssessorError(Message(advice, Option("run"), "."))
    check_database(context.database)
    match kind:
        case "qrels":
            grades = CampaignQrels(context).grades(assessor, additions_only=additions_only, fill_from=fill_from)
            if chosen in ("trec", "beir"):
                return export.qrels_lines(grades, chosen)
            return _lines_by_query(context, grades, chosen)
        case "pool":
            states = context.snapshots.current().states
            return export.pool_lines([(topic, document) for topic in states for document in states[topic].pooled])
        case "pairs":
            return _pair_lines(context)
        case "judgments":
            return export.csv_lines(JUDGMENT_COLUMNS, judgment_rows(context, assessor))
        case "topics":
            return export.topic_lines(Topics(context).in_use(), chosen)
        case "documents":
            return export.document_lines(Documents(context))
        case "run":
            return export.run_lines(context.run_cache.load(str(run)))
    raise AssessorError(f'"{kind}" cannot be exported. Choose one of {", ".join(get_args(ExportKind))}.')


def _lines_by_query(context: Context, grades: Qrels, layout: Layout) -> Iterator[str]:
    from assessor.campaign.collection.engine_documents import rank_eval_search
    from assessor.formats import query_layouts

    rated = query_layouts.by_query(grades, Topics(context).all())
    match layout:
        case "quepid":
            return query_layouts.quepid_lines(rated)
        case "workbench":
            return query_layouts.workbench_lines(rated, context.setup().settings.name)
        case "rank-eval":
            _, index, search = rank_eval_search(context)
            return query_layouts.rank_eval_lines(rated, index, search)
    return query_layouts.ranklib_lines(rated)


def topic_caveats(context: Context, layout: Layout | None) -> list[str]:
    """What the layout cannot hold of the topics, found by reading them back."""
    from assessor.formats.readers.topics import read_topics

    topics, chosen = Topics(context).in_use(), _layout("topics", layout)
    if not topics or chosen == "jsonl":
        return []
    with TemporaryDirectory() as folder:
        write_text(file := Path(folder, f"topics.{chosen}"), export.topic_lines(topics, chosen))
        try:
            read = {topic.id: topic for topic in read_topics([file], ReadOptions(), [])}
        except AssessorError:
            read = {}
    if not (changed := [topic.id for topic in topics if read.get(topic.id) != topic]):
        return []
    return [
        f"Imported from this layout, {counted(len(changed), 'topic')} would not be quite the same "
        f"({examples(changed)}), as with a leading zero in an id, or a field's name. JSON Lines keeps everything."
    ]


def _layout(kind: ExportKind, layout: Layout | None) -> Any:
    choices = LAYOUTS.get(kind, ("trec",))
    if layout not in (None, *choices):
        if kind not in LAYOUTS:
            raise AssessorError("Only qrels and topics have a layout.")
        raise AssessorError(Message(f"For {kind}, ", Option("layout"), f" is one of {', '.join(choices)}."))
    return layout or choices[0]


def _pair_lines(context: Context) -> Iterator[str]:
    """All that a model would be asked about, with both texts as it would see them."""
    snapshot = context.snapshots.current()
    pairs = [(topic, document) for topic, state in snapshot.states.items() for document in sorted(state.whole_pool)]
    for topic, document in shown_pairs(context, snapshot.setup, pairs):
        text = document_text(document, snapshot.setup.settings.shown_fields)
        yield export.pair_line((topic.id, document.id), topic_text(topic), text)


def judgment_rows(context: Context, assessor: str | None) -> list[tuple[object, ...]]:
    """Each assessor's current answers, of topics and assessors set aside too."""
    wanted = None if assessor is None else context.snapshots.current().assessor(assessor).id
    while True:
        with context.database.read() as transaction:
            assessors, wordings = team.load_assessors(transaction), load_wordings(transaction)
            joined, last = team.load_joined(transaction), load_version(transaction).last_entry
        entries = [each for each in whole_log(context.database, last) if wanted in (None, each.assessor_id)]
        with context.database.read() as transaction:
            # A join changes whose an entry is.
            if team.load_joined(transaction) == joined:
                break
    rows = [
        (
            topic,
            document,
            assessors[who].name,
            answer.grade,
            answer.kind,
            answer.note,
            answer.evidence,
            round(answer.entries[0].seconds, 1),
            answer.entries[0].created_at,
            max(entry.made_in for entry in answer.entries),
            wordings.described(answer.entries[0]),
            ", ".join(wordings.why_stale(answer)),
        )
        for (topic, document, who), answer in current_answers(entries).items()
        if answer.kind != WITHDRAWN
    ]
    return [*sorted(rows, key=lambda row: (id_order(row[0]), row[1], row[2]))]
