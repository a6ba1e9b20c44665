"""What lies behind a run's score: its topics, one topic's ranking, and a document's text."""

from assessor.campaign.campaign import Campaign
from assessor.campaign.results.evaluation import Evaluation, RankedDocument
from assessor.campaign.results.tables import Rows, defined
from assessor.gui.results.standings import Scored
from assessor.model import counted


def topics_of_run(scored: Scored, run: str, measure: str) -> Rows:
    """With the run's value of `measure`, if that is one of those scored, or else of the main one."""
    scores = scored.scores
    measure = measure if measure in scored.choices.measures else scored.measure
    index = scores.measure_index(measure)
    *topics, _ = scores.of_run(scores.run_index(run), per_topic=True)
    rows = [(topic, defined(values[index]), scored.evaluation.title(topic)) for topic, values in topics]
    return Rows(("topic", measure, "title"), rows)


def ranking(evaluation: Evaluation, run: str, topic: str) -> tuple[Rows, str]:
    """The ranking as it is scored, and a summary of it."""
    ranked = evaluation.ranking(run, topic)
    rows = [(each.rank, each.document, _grade(evaluation, each), each.opening) for each in ranked]
    level = evaluation.options.level
    found = sum(each.grade is not None and each.grade >= level for each in ranked)
    summary = (
        f"{run}, topic {topic}: {counted(len(ranked), 'document')}, {sum(each.grade is None for each in ranked):,} "
        f"unjudged, and {found:,} of the {evaluation.relevant_count(topic):,} with grade {level} or more."
    )
    if evaluation.options.judged_only:
        summary += " Those with no rank are left out of the scores."
    return Rows(("rank", "document", "grade", "text"), rows), summary


def reading(campaign: Campaign, topic_id: str, document_id: str) -> list[tuple[str, str]]:
    """Headings and texts: the document's, then the topic's."""
    topic, document = campaign.topics.get(topic_id), campaign.documents.get(document_id)
    sections = [(f"Document {document_id}", "Its text has not been imported.")] if document_id else []
    if document:
        text = "\n\n".join(filter(None, (document.title, document.text))) or "It has no text."
        sections = [(f"Document {document_id}", text), *document.fields.items()]
    statement = "\n\n".join(filter(None, (topic.title, topic.description, topic.narrative)))
    return [*sections, (f"Topic {topic_id}", statement)]


def _grade(evaluation: Evaluation, ranked: RankedDocument) -> str:
    if ranked.grade is None:
        return "unjudged" if ranked.pooled else "unjudged, not pooled"
    return f"{ranked.grade} {evaluation.scale.label(ranked.grade)}"
