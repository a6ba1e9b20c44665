"""The tabs whose work can take seconds, so that it runs with progress and Cancel: comparison and forecast."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox

from assessor.campaign.results import paper
from assessor.campaign.results.forecasts import Forecasts, forecast_obstacle
from assessor.campaign.results.tables import Rows
from assessor.errors import AssessorError
from assessor.gui.page import OrEmpty, Page
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.comparisons import Comparisons
from assessor.gui.results.loading import Scored
from assessor.gui.results.score_table import ScoreTable
from assessor.gui.results.tables import TableTab
from assessor.gui.widgets import Item, button, label, named, panel, row
from assessor.gui.work import run_task
from assessor.model import Progress, no_progress
from assessor.scoring.significance import TESTS

Analysis = Callable[[Progress], tuple[Rows, str]]

_LARGEST = 2**31 - 1
_NEXT = "\n"
"""Among the names of runs, it stands for the next run down."""
_VIEWS = {"matrix": "Matrix", "groups": "Groups' best runs", "list": "List"}
_MOST_IN_A_LIST = 4
"""More runs than this start as a matrix."""


class _OnRequestTab(TableTab):
    """Computes when asked. New judgments mark the table as outdated; another measure or other options clear it."""

    def __init__(self, page: Page, table: ScoreTable, action: str, above: Item = None) -> None:
        super().__init__(page, table)
        self._action = action
        self._made_for: Scored | None = None
        self._outdated = label("The campaign has changed since this was worked out.", "warning")
        self._again = button("Update", self.work_out)
        self.body = OrEmpty(self.content)
        self.lay_out(self.body, row(self._outdated, self._again, None), above=above)
        self._mark_outdated(False)

    def analysis(self, scored: Scored) -> Analysis:
        """Read the widgets now, and return a function that needs none and so can run in a worker."""
        raise NotImplementedError

    def empty_text(self, scored: Scored) -> tuple[str, str]:
        raise NotImplementedError

    def refresh(self, scored: Scored) -> None:
        if self._made_for and self._made_for.choices == scored.choices:
            self._mark_outdated(self._made_for.evaluation.version != scored.evaluation.version)
        else:
            self.show_nothing(*self.empty_text(scored), self._action, self.work_out)

    def work_out(self) -> None:
        if scored := self.scored:
            self.page.notice.hide()
            with self.page.acting():
                self.show_result(scored, *run_task(self, self._action, self.analysis(scored)))

    def show_result(self, scored: Scored, rows: Rows, note: str) -> None:
        self._made_for = scored
        self.show_rows(rows, note)
        self.body.show_content()
        # Judgments may have come in while it was being worked out.
        self._mark_outdated(self.scored is not None and self.scored.evaluation.version != scored.evaluation.version)

    def show_nothing(self, heading: str, advice: str, action: str = "", act: Callable[[], None] | None = None) -> None:
        self.forget()
        self._mark_outdated(False)
        self.body.show_empty(heading, advice, action, act)

    def forget(self) -> None:
        self._made_for = None

    def _start_over(self) -> None:
        self.forget()
        self.refresh_again()

    def _mark_outdated(self, outdated: bool) -> None:
        self._outdated.setVisible(outdated)
        self._again.setVisible(outdated)


class CompareTab(_OnRequestTab):
    differences_wanted = Signal(str, str)

    def __init__(self, page: Page) -> None:
        test, baseline = Chooser("Test", 30), Chooser("Baseline", 13)
        seed = named(QSpinBox(maximum=_LARGEST), "Seed")
        trials = named(QSpinBox(maximum=_LARGEST, singleStep=10_000), "Trials")
        trials.setSpecialValueText("Automatic")
        view, self._random = Chooser("View", 13), panel(row(label("Seed"), seed, label("Trials"), trials))
        tools = row(label("Test"), test, label("Baseline"), baseline, view, self._random, None)
        self._comparisons, self._view = Comparisons(), view
        super().__init__(page, self._comparisons, "Run the test", tools)
        self._test, self._baseline, self._seed, self._trials = test, baseline, seed, trials
        self._chosen_view = ""
        view.currentIndexChanged.connect(self._use_chosen_view)
        test.offer(TESTS)
        for changed in (test.currentIndexChanged, baseline.currentIndexChanged, seed.valueChanged, trials.valueChanged):
            changed.connect(self._start_over)

    def refresh(self, scored: Scored) -> None:
        self._baseline.offer({"": "None: all pairs"} | {run: run for run in scored.runs})
        views = {view: text for view, text in _VIEWS.items() if view != "groups" or scored.has_groups}
        self._view.offer(views, self._chosen_view or ("matrix" if len(scored.runs) > _MOST_IN_A_LIST else "list"))
        self._view.setVisible(not self._baseline.value and len(scored.runs) > 2)
        is_random = self._test.value != "t"
        self._random.setVisible(is_random)
        if is_random:
            super().refresh(scored)
            return
        analysis = self.analysis(scored)

        def attempt() -> tuple[Rows, str] | AssessorError:
            try:
                return analysis(no_progress)
            except AssessorError as error:
                return error

        self.loader.load(attempt, lambda outcome: self._show_t_test(scored, outcome))

    def empty_text(self, scored: Scored) -> tuple[str, str]:
        return TESTS[self._test.value], f"It tests {scored.measure} by random trials. The same seed gives the same p."

    def analysis(self, scored: Scored) -> Analysis:
        test, baseline = self._test.value, self._baseline.value or None
        seed, trials = self._seed.value(), self._trials.value() or None
        per_group = self._view.value == "groups"

        def as_matrix(progress: Progress) -> tuple[Rows, str]:
            matrix = paper.significance_matrix(
                scored.evaluation,
                scored.measure,
                test=test,
                best_per_group=per_group,
                seed=seed,
                trials=trials,
                progress=progress,
            )
            return matrix.table, matrix.note

        def as_list(progress: Progress) -> tuple[Rows, str]:
            scores = scored.evaluation.scores([scored.measure])
            return paper.listed_comparisons(scores, test, baseline, seed, trials, progress)

        return as_list if baseline or self._view.value == "list" else as_matrix

    def show_rows(self, rows: Rows, note: str) -> None:
        self._comparisons.prepare_for(rows.header)
        is_matrix = self._comparisons.is_matrix
        self.table.caption = note if is_matrix else ""
        super().show_rows(rows, f"{note} Click a {'mark' if is_matrix else 'figure'} to see the differences by topic.")
        self._comparisons.arrange_columns()

    def open_row(self, record: dict[str, Any], column: str) -> None:
        if other := self._comparisons.other_run(record, column):
            self.differences_wanted.emit(record["run"], other)

    def _use_chosen_view(self) -> None:
        self._chosen_view = self._view.value
        self._start_over()

    def _show_t_test(self, scored: Scored, outcome: tuple[Rows, str] | AssessorError) -> None:
        if self._test.value != "t":
            return
        if isinstance(outcome, AssessorError):
            self.show_nothing("Nothing to compare", str(outcome))
        else:
            self.show_result(scored, *outcome)
            self._mark_outdated(False)


class ForecastTab(_OnRequestTab):
    def __init__(self, page: Page) -> None:
        model, against = Chooser("Model", 18), Chooser("Show", 28)
        self._model_choice = panel(row(label("Model"), model))
        heading = label("A forecast is an estimate. Report it as one, with its interval.", "warning")
        tools = row(self._model_choice, label("Show"), against, None, heading)
        super().__init__(page, ScoreTable("Forecast", empty="No forecast has been made."), "Make a forecast", tools)
        self._model, self._against = model, against
        self._forecasts: Forecasts | None = None
        self._has_chosen_model = False
        self.table.content.formats = {"difference": "+.4f", "more_hours": ".1f"}
        model.currentIndexChanged.connect(self._use_chosen_model)
        against.currentIndexChanged.connect(self._show_again)

    def refresh(self, scored: Scored) -> None:
        evaluation = scored.evaluation
        models = [name for name in evaluation.models if not evaluation.assessor or name != evaluation.assessor.name]
        # A round does not record which model guided it. The form for a sample offers the first, too.
        suggests = models and evaluation.is_sample and not (self._has_chosen_model or self._made_for)
        self._model.offer({"": "None"} | {name: name for name in models}, models[0] if suggests else None)
        self._model_choice.setVisible(bool(models))
        differences = {_NEXT: "Differences from the next run"} | {run: f"Differences from {run}" for run in scored.runs}
        self._against.offer({"": "Scores"} | (differences if len(scored.runs) > 1 else {}))
        if obstacle := forecast_obstacle(evaluation):
            self.show_nothing("No forecast", obstacle)
        else:
            super().refresh(scored)

    def empty_text(self, scored: Scored) -> tuple[str, str]:
        advice = " Choose a model above to use its grades as evidence." * (
            self._model.count() > 1 and not self._model.value
        )
        return "Where will the scores end up?", (
            f"A regression learns from the pairs judged so far, and estimates each run's {scored.measure} if the "
            f"whole pool were graded, with an interval. The qrels and the scores stay as they are.{advice}"
        )

    def analysis(self, scored: Scored) -> Analysis:
        forecasts, against = (
            Forecasts(scored.evaluation, [scored.measure], self._model.value or None),
            self._against.value,
        )

        def work(progress: Progress) -> tuple[Rows, str]:
            shown = _forecast_table(forecasts, against, progress)
            self._forecasts = forecasts
            return shown

        return work

    def _use_chosen_model(self) -> None:
        self._has_chosen_model = True
        self._start_over()

    def _show_again(self) -> None:
        """Another view of the same forecast costs nothing."""
        if self._made_for and self._forecasts:
            with self.page.acting():
                self.show_rows(*_forecast_table(self._forecasts, self._against.value, no_progress))


def _forecast_table(forecasts: Forecasts, against: str, progress: Progress) -> tuple[Rows, str]:
    if not against:
        return forecasts.scores(progress), forecasts.note()
    rows = forecasts.differences(None if against == _NEXT else against, progress, neighbours=True)
    return rows, forecasts.note(of_differences=True)
