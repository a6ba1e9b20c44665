"""What the Results page shows, read together so that its parts agree with each other."""

from dataclasses import dataclass, replace

from assessor.campaign.campaign import Campaign
from assessor.campaign.results.evaluation import Evaluation, Lack, Options
from assessor.campaign.state.assessors import MODEL, Assessor
from assessor.errors import AssessorError
from assessor.scoring.evaluate import Scores
from assessor.scoring.measures import parse_measures
from assessor.text.ordering import natural_order

BY_PARENT = "Count passages as their documents"


@dataclass(frozen=True)
class Choices:
    measures: tuple[str, ...]
    """With none, loading takes the official ones, or the default ones."""
    measure: str
    """The main measure, which ranks the runs and is used by charts and significance tests."""
    options: Options
    """If these name no assessor and the qrels are empty, a model's grades are used."""


@dataclass(frozen=True, eq=False)
class Scored:
    choices: Choices
    evaluation: Evaluation
    scores: Scores
    coverage: str
    has_groups: bool = False

    @property
    def measure(self) -> str:
        return self.choices.measure

    @property
    def runs(self) -> list[str]:
        """Sorted by name, so that a list of runs keeps its order when the scores change."""
        return sorted(self.scores.runs, key=natural_order)

    @property
    def best_first(self) -> list[str]:
        return [self.scores.runs[run] for run in self.scores.best_first(self.measure)]


@dataclass(frozen=True, eq=False)
class LoadedResults:
    assessors: list[Assessor]
    assessor: str | None
    """Whose grades are scored; None for the campaign's qrels."""
    choices: Choices
    official_measures: tuple[str, ...]
    scored: Scored | None = None
    caution: str = ""
    obstacle: str = ""
    """Why nothing is scored."""
    lacks: Lack = "options"
    ungraded: Scored | None = None
    """Runs that have no scores for lack of grades. They can still be seen side by side."""
    by_parent: Options | None = None
    """The options that would score runs of passages against their documents' grades, where that applies."""


def load_results(campaign: Campaign, choices: Choices) -> LoadedResults:
    assessors, name = campaign.assessors(), choices.options.get("assessor")
    if by_default := "assessor" not in choices.options:
        official = campaign.results.evaluation()
        name = official.models[0] if not official.has_grades and official.models else None
    settings = campaign.settings
    measures = choices.measures or tuple(each.name for each in parse_measures(settings.official_measures))
    measure = next(each for each in (choices.measure, settings.main_measure, measures[0]) if each in measures)
    choices = Choices(measures, measure, choices.options | Options(assessor=name))
    loaded = LoadedResults(assessors, name, choices, settings.official_measures)
    try:
        evaluation = campaign.results.evaluation(**choices.options)
    except AssessorError as error:
        return replace(loaded, obstacle=str(error))
    loaded = replace(loaded, caution=_caution(evaluation, by_default))
    if obstacle := evaluation.obstacle():
        comparable = evaluation.lacks in ("pool", "grades") and len(evaluation.graded[0].names) > 1
        ungraded = Scored(choices, evaluation, evaluation.scores(choices.measures), obstacle) if comparable else None
        return replace(loaded, obstacle=obstacle, lacks=evaluation.lacks, ungraded=ungraded)
    if found := evaluation.passage_runs:
        caution = f"{found.caution.worded(lambda _: f'“{BY_PARENT}” under Options')} {loaded.caution}".strip()
        loaded = replace(loaded, caution=caution, by_parent=Options(by_parent=True, parent_pattern=found.pattern))
    scored = Scored(
        choices, evaluation, evaluation.scores(choices.measures), str(evaluation.coverage), evaluation.has_groups
    )
    return replace(loaded, scored=scored)


def _caution(evaluation: Evaluation, by_default: bool) -> str:
    if model := evaluation.fill_from:
        return f"These scores use a model's grades ({model.name}) wherever people have given none."
    if (whose := evaluation.assessor) and whose.kind == MODEL:
        reason = "No person has graded anything yet, so these" if by_default else "These"
        return f"{reason} scores use a model's grades ({whose.name}). Those are never part of the campaign's qrels."
    if evaluation.unasked_pairs and (evaluation.is_sample or not evaluation.pool_depth) and evaluation.has_grades:
        return "People judge only a sample, and the rest of the pool counts as not relevant, except under Forecast."
    if not evaluation.mostly_ungraded:
        return ""
    sentences = [_mostly_ungraded(evaluation)] if evaluation.has_grades else []
    if not whose and evaluation.models:
        sentences.append(f'To see the scores by a model\'s grades, choose "{evaluation.models[0]}" under Grades.')
    return " ".join(sentences)


def _mostly_ungraded(evaluation: Evaluation) -> str:
    """A topic with no grade is not scored at all, so its pairs do not count as not relevant."""
    coverage = evaluation.coverage
    if 2 * coverage.pooled_graded < coverage.pooled:
        return "Most of the scored topics' pool has no grade yet, and counts as not relevant."
    return f"Judging is far from done: these scores rest on {coverage.topics:,} of {coverage.topics_in_use:,} topics."
