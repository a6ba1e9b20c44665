"""What the Results page shows first, read in one go so that all of it is of one moment."""

from dataclasses import dataclass

from assessor.campaign.assessors import Assessor
from assessor.campaign.campaign import Campaign
from assessor.campaign.evaluation import Evaluation, Options
from assessor.errors import AssessorError
from assessor.scoring.evaluate import Scores


@dataclass(frozen=True, eq=False)
class Scored:
    evaluation: Evaluation
    scores: Scores
    measure: str
    """The one that ranks the runs, and that charts and tests use."""
    coverage: str


@dataclass(frozen=True, eq=False)
class Standings:
    assessors: list[Assessor]
    assessor: str | None
    """Whose grades are scored; None for the campaign's qrels."""
    scored: Scored | None = None
    obstacle: str = ""
    """Why nothing is scored."""
    lacks: str = ""
    """`runs` or `grades`, unless the options are the obstacle."""
    model_to_offer: str | None = None
    """A model that has grades, while the qrels have few."""


def load_standings(campaign: Campaign, measures: list[str], measure: str, options: Options) -> Standings:
    """If the options do not say whose grades to use, a model's stand in while the qrels are empty."""
    assessors, name = campaign.assessors(), options.get("assessor")
    if "assessor" not in options:
        official = campaign.results.evaluation()
        name = official.models[0] if not official.has_grades and official.models else None
    try:
        evaluation = campaign.results.evaluation(**(options | Options(assessor=name)))
    except AssessorError as error:
        return Standings(assessors, name, obstacle=str(error))
    model = evaluation.models[0] if name is None and evaluation.models and evaluation.mostly_ungraded else None
    if obstacle := evaluation.obstacle():
        lacks = "runs" if not evaluation.graded[0].names else "" if evaluation.has_grades else "grades"
        return Standings(assessors, name, None, obstacle, lacks, model)
    scored = Scored(evaluation, evaluation.scores(measures), measure, str(evaluation.coverage))
    return Standings(assessors, name, scored, model_to_offer=model)
