"""What the Results page shows, read in one go so that all of it is of one moment."""

from dataclasses import dataclass, replace

from assessor.campaign.campaign import Campaign
from assessor.campaign.results.evaluation import Evaluation, Lack, Options
from assessor.campaign.state.assessors import MODEL, Assessor
from assessor.errors import AssessorError
from assessor.scoring.evaluate import Scores


@dataclass(frozen=True)
class Choices:
    measures: tuple[str, ...]
    measure: str
    """The one that ranks the runs, and that charts and tests use."""
    options: Options
    """If they do not say whose grades to use, a model's stand in while the qrels are empty."""


@dataclass(frozen=True, eq=False)
class Scored:
    choices: Choices
    evaluation: Evaluation
    scores: Scores
    coverage: str

    @property
    def measure(self) -> str:
        return self.choices.measure

    @property
    def runs(self) -> list[str]:
        """By name, so that a list of them stays still while the scores move."""
        return sorted(self.scores.runs, key=str.casefold)

    @property
    def best_first(self) -> list[str]:
        return [self.scores.runs[run] for run in self.scores.best_first(self.measure)]


@dataclass(frozen=True, eq=False)
class Standings:
    assessors: list[Assessor]
    assessor: str | None
    """Whose grades are scored; None for the campaign's qrels."""
    scored: Scored | None = None
    caution: str = ""
    obstacle: str = ""
    """Why nothing is scored."""
    lacks: Lack = "options"


def load_standings(campaign: Campaign, choices: Choices) -> Standings:
    assessors, name = campaign.assessors(), choices.options.get("assessor")
    if standing_in := "assessor" not in choices.options:
        official = campaign.results.evaluation()
        name = official.models[0] if not official.has_grades and official.models else None
    choices = replace(choices, options=choices.options | Options(assessor=name))
    try:
        evaluation = campaign.results.evaluation(**choices.options)
    except AssessorError as error:
        return Standings(assessors, name, obstacle=str(error))
    standings = Standings(assessors, name, caution=_caution(evaluation, standing_in))
    if obstacle := evaluation.obstacle():
        return replace(standings, obstacle=obstacle, lacks=evaluation.lacks)
    scored = Scored(choices, evaluation, evaluation.scores(choices.measures), str(evaluation.coverage))
    return replace(standings, scored=scored)


def _caution(evaluation: Evaluation, standing_in: bool) -> str:
    if (whose := evaluation.assessor) and whose.kind == MODEL:
        reason = "No person has graded anything yet, so these" if standing_in else "These"
        return f"{reason} scores use a model's grades ({whose.name}). Those are never part of the campaign's qrels."
    if not evaluation.mostly_ungraded:
        return ""
    sentences = ["Most of the pool has no grade yet, and counts as not relevant."] if evaluation.has_grades else []
    if not whose and evaluation.models:
        sentences.append(f'To see the scores by a model\'s grades, choose "{evaluation.models[0]}" under Grades.')
    return " ".join(sentences)
