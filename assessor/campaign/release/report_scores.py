"""The report's sections on the runs' scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from assessor.campaign.results import paper, tables
from assessor.campaign.results.evaluation import Evaluation
from assessor.errors import AssessorError
from assessor.model import is_made_up
from assessor.reports import charts
from assessor.reports.page import Block, Heading, Picture, Table
from assessor.scoring.curves import recall_precision
from assessor.scoring.evaluate import Scores

CHARTED_RUNS = 60
"""A chart with a row for each of more runs could not be read on one page."""

_UNFOLDED_TOPICS = 100


def cut_note(runs: int) -> str:
    return f" Only the best {CHARTED_RUNS} of the {runs:,} runs are drawn." if runs > CHARTED_RUNS else ""


@dataclass(frozen=True, eq=False)
class ScoreSections:
    evaluation: Evaluation
    scores: Scores
    """The first measure ranks the runs."""

    def leaderboard(self) -> Iterator[Block]:
        evaluation, main = self.evaluation, self._main
        names, groups = [measure.name for measure in self.scores.measures], set(evaluation.groups.values())
        yield f"The scores cover {evaluation.coverage}"
        board = tables.for_reading(tables.leaderboard(evaluation, self.scores, main))
        yield Table(f"The runs by {main}, with its 95% interval over topics.", *board, as_written=names)
        if 1 < len(groups) < len(self.scores.runs):
            board = tables.for_reading(tables.leaderboard(evaluation, self.scores, main, best_per_group=True))
            yield Table(f"Each group's best run by {main}, with its rank among all.", *board, as_written=names)
        if described := [(each.name, each.description) for each in evaluation.records.values() if each.description]:
            yield Table("The runs' descriptions", ("run", "description"), described, folded=True)
        tall = charts.size_for(len(self._charted.runs))
        intervals = partial(charts.draw_leaderboard, scores=self._charted, measure=main)
        yield Picture.of(f"{main} of each run.{cut_note(len(self.scores.runs))}", intervals, tall)
        curves = recall_precision(*evaluation.graded, evaluation.options)
        yield Picture.of("Precision against recall.", partial(charts.draw_curves, curves=curves))
        if evaluation.has_base:
            yield from (Heading("Before and after"), tables.base_note(evaluation))
            header, rows = tables.before_and_after(evaluation, [main])
            yield Table(f"{main} of each run.", (header[0], *header[3:]), [(row[0], *row[3:]) for row in rows])

    def significance(self) -> Iterator[Block]:
        try:
            matrix = paper.significance_matrix(self.evaluation, self._main)
        except AssessorError as error:
            yield str(error)
        else:
            yield Table(matrix.note, *matrix.table, as_written=[self._main], marks=(paper.BETTER, paper.WORSE))

    def topics(self) -> Iterator[Block]:
        table, note = paper.difficulty(self.evaluation, self.scores, self._main)
        if all(map(is_made_up, self.scores.topics)):
            table = table.with_columns(*table.header[1:])
        yield Table(note, *table, folded=len(table.rows) > _UNFOLDED_TOPICS)
        heat_map = partial(charts.draw_heat_map, scores=self._charted, measure=self._main)
        caption = f"{self._main} by run and topic.{cut_note(len(self.scores.runs))}"
        yield Picture.of(caption, heat_map, (10, charts.size_for(len(self._charted.runs))[1] + 1.5))

    @property
    def _main(self) -> str:
        return self.scores.measures[0].name

    @property
    def _charted(self) -> Scores:
        best = self.scores.best_first(self._main)[:CHARTED_RUNS]
        return self.scores.of_runs([self.scores.runs[run] for run in best])
