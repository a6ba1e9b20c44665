"""`assessor search` and `assessor run`."""

from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from assessor import errors
from assessor.cli import engines
from assessor.cli.console import emit, open_campaign, progress_bar, table_format, tell
from assessor.cli.options import CampaignArgument, Output, Replace
from assessor.cli.scoring import TableFormat
from assessor.errors import AssessorError

commands = Typer()

_RANKERS = "bm25, lmd (Dirichlet language model), dfr (InL2) or tfidf."
Rm3 = Annotated[bool, Option("--rm3", help="Expand the query with terms of its best documents.")]
Matching = Annotated[
    Literal["exact", "stems", "lemmas"] | None, Option(help="Which words count as one; by default as for marks.")
]
KeepStopWords = Annotated[bool, Option("--keep-stop-words", help="Count stop words like any others.")]
K1 = Annotated[float | None, Option("--k1", metavar="X", help="For bm25: how long repeats count; 1.2 by default.")]
B = Annotated[float | None, Option("--b", metavar="X", help="For bm25: how much length matters; 0.75.")]
Mu = Annotated[float | None, Option("--mu", metavar="X", help="For lmd: the smoothing; 1000.")]
C = Annotated[float | None, Option("--c", metavar="X", help="For dfr: the length normalisation; 1.")]
FeedbackDocuments = Annotated[int | None, Option(metavar="N", help="With --rm3: from so many documents; 10.")]
FeedbackTerms = Annotated[int | None, Option(metavar="N", help="With --rm3: so many terms; 10.")]
QueryWeight = Annotated[float | None, Option(metavar="SHARE", help="With --rm3: what the query keeps; 0.5.")]


@commands.command()
def search(
    campaign: CampaignArgument,
    query: Annotated[list[str], Argument(metavar="QUERY", help='Words, and "phrases" that must be there.')],
    ranker: Annotated[str, Option(metavar="NAME", help=_RANKERS)] = "bm25",
    k: Annotated[int, Option("-k", metavar="N", min=1, help="How many documents.")] = 10,
    format: TableFormat = None,
    output: Output = None,
    matching: Matching = None,
    keep_stop_words: KeepStopWords = False,
    k1: K1 = None,
    b: B = None,
    mu: Mu = None,
    c: C = None,
    rm3: Rm3 = False,
    feedback_documents: FeedbackDocuments = None,
    feedback_terms: FeedbackTerms = None,
    query_weight: QueryWeight = None,
) -> None:
    """Search the documents.

    Example: assessor search news.assessor 'flutter "supersonic panel"' -k 20
    """
    from assessor.reports.hits import hits_text

    format_name = table_format(format, output)
    with open_campaign(campaign) as opened, progress_bar() as progress:
        found = opened.find(
            " ".join(query), ranker=ranker, k=k, snippets=format_name == "table", progress=progress,
            matching=matching, keep_stop_words=keep_stop_words, k1=k1, b=b, mu=mu, c=c,
            rm3=rm3, feedback_documents=feedback_documents, feedback_terms=feedback_terms, query_weight=query_weight,
        )  # fmt: skip
    emit([hits_text(found.hits, format_name)], output)
    if found.message:
        tell(found.message)


@commands.command()
def run(
    campaign: CampaignArgument,
    ranker: Annotated[str | None, Option(metavar="NAME", help=_RANKERS)] = None,
    varied: Annotated[bool, Option("--varied", help="Make a varied set of runs, for pooling.")] = False,
    engine: engines.Address = None,
    template: engines.TemplateFile = None,
    again: engines.Again = None,
    name: Annotated[str | None, Option(help="The run's name; by default the ranker's.")] = None,
    depth: Annotated[
        int | None, Option(metavar="K", min=1, help="Documents per topic; 1000, or the template's size, or else 100.")
    ] = None,
    replace: Replace = False,
    query: Annotated[
        Literal["title", "description", "both"] | None, Option(help="What to search for; by default the title.")
    ] = None,
    matching: Matching = None,
    keep_stop_words: KeepStopWords = False,
    k1: K1 = None,
    b: B = None,
    mu: Mu = None,
    c: C = None,
    rm3: Rm3 = False,
    feedback_documents: FeedbackDocuments = None,
    feedback_terms: FeedbackTerms = None,
    query_weight: QueryWeight = None,
    tried: engines.Try = None,
    hits_path: engines.HitsPath = None,
    id_path: engines.IdPath = None,
    title_column: engines.TitleColumn = None,
    text_columns: engines.TextColumns = None,
    user: engines.User = None,
    key_as: engines.KeyAs = None,
    ca_file: engines.CaFile = None,
    timeout: engines.Timeout = None,
    parallel: engines.Parallel = None,
) -> None:
    """Make a run from the topics, with a built-in ranker or a search engine.

    Example: assessor run news.assessor --ranker bm25 --rm3 --name bm25-rm3

    Example: assessor run shop.assessor --engine http://localhost:9200/shop/_search --template t.json --name live
    """
    choices = {
        "query": query, "matching": matching, "keep_stop_words": keep_stop_words or None, "k1": k1, "b": b, "mu": mu,
        "c": c, "rm3": rm3 or None, "feedback_documents": feedback_documents, "feedback_terms": feedback_terms,
        "query_weight": query_weight,
    }  # fmt: skip
    given = _present(choices)
    of_engine = {
        "template": template, "hits_path": hits_path, "id_path": id_path, "title_column": title_column,
        "text_columns": text_columns or None, "user": user, "key_as": key_as, "ca_file": ca_file, "timeout": timeout,
        "parallel": parallel,
    }  # fmt: skip
    from_engine = engine is not None or again is not None
    if varied + (ranker is not None) + from_engine != 1:
        raise AssessorError("Give either --ranker, such as --ranker bm25, or --varied, or --engine, or --again.")
    if needless := _present(given if from_engine else of_engine | {"try": tried}):
        source = "a built-in ranker" if from_engine else "--engine"
        raise AssessorError(f"{errors.Option(next(iter(needless)))} is only for {source}. Leave it out.")
    if from_engine:
        settings = _present(of_engine | {"address": engine, "depth": depth})
        engines.run_from_engine(campaign, again, tried, name, replace, settings)
        return
    depth = depth or 1000
    if varied and (given or name is not None):
        raise AssessorError(f"--varied sets --{next(iter(given), 'name').replace('_', '-')} itself. Leave one out.")
    with open_campaign(campaign) as opened, progress_bar() as progress:
        if ranker is None:
            summary = opened.runs.make_varied(depth=depth, replace=replace, progress=progress)
        else:
            summary = opened.runs.make(ranker, name=name, depth=depth, replace=replace, progress=progress, **given)
    tell(summary, *summary.notes)


def _present(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
