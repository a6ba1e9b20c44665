"""Making runs with the built-in rankers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from assessor.campaign.collection.whole_corpus import why_not_whole
from assessor.campaign.state.context import Context
from assessor.errors import AssessorError, Message, Option
from assessor.model import Progress, Topic, counted, examples, id_order, quoted_topic, topic_name
from assessor.ranking import Run
from assessor.search.rankers import RANKERS, Ranker
from assessor.store.queries import documents
from assessor.text.analysis import Analyzer

QUERIES: Mapping[str, str] = {"title": "titles", "description": "descriptions", "both": "titles and descriptions"}
"""The parts of the topics that a run can search for."""


@dataclass(frozen=True)
class Recipe:
    name: str
    ranker: Ranker
    query: str = "title"


def suggested_name(ranker: Ranker, query: str) -> str:
    """The ranker's name, and whatever differs from the defaults: `bm25-rm3-exact`."""
    parts = [ranker.name, *(f"{name}={value:g}" for name, value in ranker.given.items())]
    parts += [ranker.rm3 * "rm3", ranker.matching or "", ranker.keep_stop_words * "stop-words"]
    return "-".join(filter(None, [*parts, "" if query == "title" else query]))


def varied_recipes(context: Context) -> list[Recipe]:
    """Runs that find different documents. Those that would repeat another in this campaign are left out."""
    setup = context.setup()
    recipes = [Recipe(name, Ranker(name)) for name in RANKERS]
    recipes += [Recipe(f"{name}-rm3", Ranker(name, rm3=True)) for name in ("bm25", "lmd")]
    other = "stems" if setup.settings.matching == "exact" else "exact"
    if Analyzer(setup.settings.language).effective_matching != "exact":
        recipes.append(Recipe(f"bm25-{other}", Ranker(matching=other)))
    if any(setup.topics[topic].description.strip() for topic in setup.topics_in_use):
        recipes += [Recipe("bm25-both", Ranker(), "both"), Recipe("dfr-rm3-both", Ranker("dfr", rm3=True), "both")]
    return recipes


def made_runs(
    context: Context, recipes: Sequence[Recipe], depth: int, notes: list[str], progress: Progress
) -> Iterator[Run]:
    context.refuse_packet()
    setup = context.setup()
    topics = [setup.topics[topic] for topic in setup.topics_in_use]
    if not topics:
        raise AssessorError("There are no topics to search for. Import or write some first.")
    with context.database.read() as transaction:
        if not documents.documents_after(transaction, "", 1):
            raise AssessorError("There are no documents to rank. Import the corpus first.")
    notes += filter(None, [corpus_caution(context)])
    unanswered: dict[tuple[str, ...], list[str]] = {}
    for recipe in recipes:
        queries = _queries(topics, recipe.query, notes)
        run = context.searcher.run(recipe.name, queries, recipe.ranker, depth, progress)
        if not run.topics:
            raise AssessorError(
                f"{recipe.name} finds nothing for any topic. Check that the topics are in the documents' language, "
                "and that the fields which assessors see have the text."
            )
        if empty := tuple(sorted(queries.keys() - set(run.topics), key=id_order)):
            unanswered.setdefault(empty, []).append(recipe.name)
        yield replace(run, method=f"{run.method}; the topics' {QUERIES[recipe.query]}; depth {depth:,}")
    for empty, names in unanswered.items():
        notes.append(
            f"Nothing matches {counted(len(empty), 'topic')} ({context.setup().listed(empty)}) in {examples(names)}."
        )


def corpus_caution(context: Context) -> str:
    """A warning, if the documents are evidently not the whole corpus."""
    cause = why_not_whole(context)
    return cause and f"{cause}, so a run over them is no fair baseline. For that, import the whole corpus."


def _queries(topics: Sequence[Topic], part: str, notes: list[str]) -> dict[str, str]:
    if part not in QUERIES:
        raise AssessorError(Message(Option("query"), f' must be one of {", ".join(QUERIES)}, not "{part}".'))
    if part == "both":
        return {topic.id: f"{topic.title}\n{topic.description}" for topic in topics}
    names = {topic.id: topic_name(topic) for topic in topics}
    undescribed = [topic for topic in topics if part == "description" and not topic.description.strip()]
    lacking = [quoted_topic(topic.id, names) for topic in undescribed]
    if len(lacking) == len(topics):
        raise AssessorError("No topic has a description. Search for the titles instead.")
    if lacking:
        notes.append(
            f"The title was used for {counted(len(lacking), 'topic')} with no description: {examples(lacking)}."
        )
    return {topic.id: (part == "description" and topic.description.strip()) or topic.title for topic in topics}
