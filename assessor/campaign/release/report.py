"""What the HTML report says. It names no person, and quotes no document or note."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import metadata

from assessor.campaign.models.models import Models
from assessor.campaign.pool.pool import Pool
from assessor.campaign.quality.adjudication import Adjudication
from assessor.campaign.quality.agreement import CampaignAgreement
from assessor.campaign.quality.models import ModelReport
from assessor.campaign.quality.soundness import CHECK_TITLES, Soundness
from assessor.campaign.release.preview import Change, Draft
from assessor.campaign.release.report_scores import CHARTED_RUNS, ScoreSections, cut_note
from assessor.campaign.results.evaluation import Evaluation
from assessor.campaign.state.assessors import ADJUDICATION, BASE, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.model import Progress, counted
from assessor.pooling.strategies import CHECK, STRATEGIES
from assessor.reports import charts
from assessor.reports.page import Block, Heading, Picture, Quote, Table, render_page
from assessor.reports.pool_charts import draw_check
from assessor.scoring.evaluate import Scores
from assessor.scoring.measures import Measure
from assessor.stopping import stoppable
from assessor.store.queries.runs import load_records

_MOST_CHANGES = 500
_MOST_TWOS = 200
_ROLES = {PERSON: "Assessor", BASE: "Base qrels"}
_CHARTS = {
    "leave_group_out": "The further a run lies below the line, the more it owes to its group's being pooled.",
    "new_relevant": "If the last ranks still bring many relevant documents, more lie below the pool.",
    "stability": "Runs whose ranges overlap could change places with other topics.",
}


@dataclass(frozen=True, eq=False)
class Report:
    context: Context
    snapshot: Snapshot
    evaluation: Evaluation
    draft: Draft
    measures: Sequence[Measure]
    """The first ranks the runs."""
    progress: Progress

    @cached_property
    def scores(self) -> Scores:
        return self.evaluation.scores([measure.name for measure in self.measures])

    def html(self, *, released: bool) -> str:
        with self.context.database.read() as transaction:
            runs = load_records(transaction).values()
        figures = {
            "Topics with grades": len(self.draft.qrels),
            "Runs": len(runs),
            "Groups": len({run.group_name for run in runs}),
            "Pooled pairs": sum(len(state.pooled) for state in self.snapshot.states.values()),
            "Grades": sum(map(len, self.draft.qrels.values())),
        }
        parts: dict[str, Callable[[], Iterable[Block]]] = {
            "Method": self._method,
            **self._score_sections(),
            "Pool": self._pool,
            "Agreement": self._agreement,
            **({"Models": self._models} if self.evaluation.models else {}),
            "Soundness": self._soundness,
            "Changes": self._changes,
        }
        sections = {}
        for done, (name, part) in enumerate(parts.items()):
            self.progress(f"Writing the report: {name.lower()}", done / len(parts))
            sections[name] = list(stoppable(part()))
        what = f"Release {self.draft.number}" if released else "Report"
        subtitle = f"{what} of {self.draft.created_at[:10]}, made with Assessor {metadata.version('assessor')}."
        return render_page(self.snapshot.setup.settings.name, subtitle, figures, self.draft.warnings, sections)

    def _score_sections(self) -> dict[str, Callable[[], Iterable[Block]]]:
        if obstacle := self._obstacle:
            return {"Leaderboard": lambda: [obstacle]}
        self.progress("Scoring the runs", None)
        sections = ScoreSections(self.evaluation, self.scores)
        return {"Leaderboard": sections.leaderboard, "Significance": sections.significance, "Topics": sections.topics}

    def _method(self) -> Iterator[Block]:
        setup, states = self.snapshot.setup, self.snapshot.states.values()
        scale, given = setup.settings.scale, Counter(g for grades in self.draft.qrels.values() for g in grades.values())
        people = len({who for state in stoppable(states) for who in state.people if state.own_grades(who)})
        base = sum(len(state.base_grades) for state in states)
        searched = [grade for state in states for grade in _from_searches(state)]
        yield (
            f"The grades come from {counted(people, 'assessor')}"
            + (f" and from base qrels, which this collection extends and which give {base:,} of them" if base else "")
            + f". Apart from adjudication{' and searches' if searched else ''}, those given in Assessor were given "
            "blind: in random order within a topic, with no run, rank, score or other grade in view. Imported grades "
            "are taken as they came."
        )
        if searched:
            yield (
                f"Not judged blind: {counted(len(searched), 'pair')} in the qrels, "
                f"{sum(grade >= scale.level for grade in searched):,} of them relevant. Their assessors graded them "
                "among the ranked results of their own searches, which may favour runs that rank as that search does."
            )
        if alone := [grade for state in states for grade in _decided_alone(state)]:
            yield (
                f"The organizer alone graded {counted(len(alone), 'pair')}, "
                f"{sum(grade >= scale.level for grade in alone):,} of them relevant, perhaps with a ranking in view."
            )
        if written := setup.authors.keys() & self.draft.qrels.keys():
            yield f"Assessors wrote {len(written):,} of the {counted(len(self.draft.qrels), 'topic')}."
        yield (
            "A pair's grade is the adjudicated one; else that of any base qrels; else its primary assessor's; else the "
            "lower median of those given"
            + ("; else that of a duplicate document" if setup.settings.judge_duplicates_once else "")
            + ". Grades are never averaged, and none that is marked as a model's is in the qrels."
        )
        rows = [(grade.value, grade.label, grade.description, given[grade.value]) for grade in scale.grades]
        caption = f"The scale. Grades from {scale.level} up count as relevant."
        yield Table(caption, ("grade", "label", "description", "pairs"), rows)
        if setup.settings.guidelines.strip():
            yield Quote("The assessors' guidelines", setup.settings.guidelines)
        yield (
            "Runs are scored as trec_eval -c scores them. Documents are ranked by score, and ties by document id, "
            "both descending. An unjudged document is not relevant, and a topic that a run lacks scores 0."
        )
        definitions = [(measure.name, measure.definition) for measure in self.measures]
        yield Table("The measures", ("measure", "definition"), definitions, folded=True)

    def _pool(self) -> Iterator[Block]:
        pool = Pool(self.context)
        rounds, topics = pool.rounds(), pool.table().drop(columns=["no_text", "models_only"])
        if rounds.empty:
            yield "Nothing was pooled in this campaign."
            return
        sizes = topics["pooled"][topics["pooled"] > 0]
        spread = f", from {sizes.min():,} to {sizes.max():,} a topic" if len(sizes) else ""
        yield (
            f"The pool has {counted(int(sizes.sum()), 'pair')} for {counted(len(sizes), 'topic')}{spread}, and "
            f"{topics['graded'].sum():,} of them have a grade."
        )
        if for_models := sum(len(state.models_only) for state in self.snapshot.states.values()):
            yield f"Pooled for models only, and not counted here: {counted(for_models, 'further pair')}."
        if CHECK in set(rounds["strategy"]):
            yield "Some pairs are a sample for a forecast. Pairs that were not drawn count as not relevant here."
        if any(STRATEGIES[name].greedy for name in STRATEGIES.keys() & set(rounds["strategy"])):
            yield "Some pairs were chosen greedily, which can be unfair to some runs. Compare their unjudged shares."
        yield Table.of("The rounds, in order.", rounds[["round", "description", "runs", "topics", "pairs"]])
        yield Table.of("The pool by topic", topics, folded=True)

    def _agreement(self) -> Iterator[Block]:
        # A model's grades are no part of the collection, so agreeing with them says nothing about it.
        setup = self.snapshot.setup
        counting = [setup.assessors[who].name for kind in _ROLES for who in sorted(setup.counting(kind))]
        found = CampaignAgreement(self.context).report(assessors=counting, measure=self.measures[0].name)
        overall = found.overall
        if not overall.pairs:
            yield "No pair was graded by two assessors, so agreement is not measured."
            return
        yield (
            f"{counted(overall.pairs, 'pair')} got more than one grade, with "
            f"{counted(Adjudication(self.context).open_count(), 'disagreement')} still open for adjudication. "
            + ("Agreement is near chance." if overall.near_chance else "An alpha near 0.4 is normal for relevance.")
        )
        header = "Krippendorff's ordinal alpha", "Fleiss' kappa"
        yield Table("Among all assessors.", header, [(overall.ordinal_alpha, overall.fleiss_kappa)])
        between, roles, taken = found.between(), {}, Counter[str]()
        compared = {*between["first"], *between["second"]}
        # Numbered by their random ids, since the order of names would give people away.
        for _, each in sorted(setup.assessors.items()):
            if each.name in compared:
                taken[each.kind] += 1
                roles[each.name] = f"{_ROLES[each.kind]} {taken[each.kind]}"
        names = [sorted(map(roles.__getitem__, two)) for two in zip(between["first"], between["second"], strict=True)]
        table = between.drop(columns=["first", "second", "precision", "recall"])
        table.insert(0, "between", [" and ".join(two) for two in names])
        if len(table):
            caption = f"Between every two. Tau compares the rankings by {found.measure.name} under each one's grades."
            if len(table) > _MOST_TWOS:
                caption += f" Of the {len(table):,} rows, these are the {_MOST_TWOS} with the most pairs."
            most = table.sort_values("between").nlargest(_MOST_TWOS, "pairs")
            yield Table.of(caption, most.sort_values("between"))

    def _models(self) -> Iterator[Block]:
        found = ModelReport(self.context, self.snapshot, self.measures[0], self.snapshot.setup.settings.scale.level)
        table, promptings = found.table(), Models(self.context).promptings()
        yield (
            f"In this campaign, {counted(int(table['graded'].sum()), 'grade is', 'grades are')} model-labelled, and "
            "none of them is in the qrels or enters the scores here."
        )
        compared = table["pairs"].any()
        yield Table.of(
            found.summary if compared else "People graded none of the same pairs.", table.dropna(axis=1, how="all")
        )
        for name in table["model"]:
            if how := promptings.get(name):
                caption = f"The prompt of {name} ({how.model}), with documents cut to {how.max_characters:,} characters"
                yield Quote(caption, how.prompt)
            else:
                yield f"The grades of {name} were imported, so its prompt is not recorded."

    def _soundness(self) -> Iterator[Block]:
        if obstacle := self._obstacle:
            yield obstacle
            return
        for name, check in Soundness(self.context, self.snapshot, self.measures[0].name).checks().items():
            yield from (Heading(CHECK_TITLES[name]), check.summary)
            if not check.table.empty:
                if name == "stability":
                    best = check.table.head(CHARTED_RUNS)
                    draw = partial(draw_check, name=name, table=best)
                    yield Picture.of(_CHARTS[name] + cut_note(len(check.table)), draw, charts.size_for(len(best)))
                elif name in _CHARTS:
                    yield Picture.of(_CHARTS[name], partial(draw_check, name=name, table=check.table))
                yield Table.of("All the figures", check.table, folded=True)

    def _changes(self) -> Iterator[Block]:
        yield self.draft.changes_summary
        if changes := self.draft.changes:
            cut = len(changes) > _MOST_CHANGES
            caption = f"The first {_MOST_CHANGES}; a release's changes.csv has all" if cut else "The changes"
            yield Table(caption, Change._fields, changes[:_MOST_CHANGES], folded=True)

    @property
    def _obstacle(self) -> str | None:
        if not self.evaluation.graded[0].names:
            return "This collection has no runs."
        return None if self.draft.qrels else "There are no grades yet."


def _decided_alone(state: TopicState) -> list[int]:
    """The decided grades of pairs that no person and no base qrels have graded."""
    decided, others = state.own_grades(ADJUDICATION.id), state.setup.counting(PERSON) | state.setup.counting(BASE)
    for who in others & state.by_assessor.keys() if decided else ():
        decided = {document: grade for document, grade in decided.items() if state.answer(document, who).grade is None}
    return list(decided.values())


def _from_searches(state: TopicState) -> Iterator[int]:
    """The grades in the qrels that rest, wholly or in part, on one that was given in a search."""
    settled, people = state.base_grades | state.own_grades(ADJUDICATION.id), state.setup.counting(PERSON)
    for document, finders in state.finders.items():
        graded = {who for who in people if state.answer(document, who).grade is not None}
        primary = state.assignments[document].primary_id if document in state.assignments else None
        if document not in settled and ({primary} if primary in graded else graded).intersection(finders):
            yield state.qrels[document]
