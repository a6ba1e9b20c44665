"""The files of a release, by path within its folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256

from assessor.campaign.release.file_names import file_stems
from assessor.campaign.release.participants import FOLDER, group_folders, participant_files
from assessor.campaign.release.preview import Change, Draft
from assessor.campaign.release.report import Report
from assessor.formats import export
from assessor.reports.tables import score_text
from assessor.scoring.catalogue import RECALL_LEVEL
from assessor.scoring.measures import DEFAULT_MEASURES, Measure, in_trec_order

CHECKSUMS = "SHA256SUMS"

_VERSION_9 = {
    ("iprec_at_recall", "11pt_avg"): "Version 9 rounds recall levels another way, so interpolated precision differs.",
    ("rbp",): "Version 9 lacks rbp and rbp_resid. Leave them out of the command to use it.",
}
_CONTENTS = {
    "report.html": "The method, pool, agreement, soundness and leaderboard",
    "qrels.txt": "The grades, as: topic 0 document grade",
    "qrels-additions.txt": "Only the grades that the base qrels lack",
    "topics.jsonl": "The topics, one JSON object a line",
    "scores/": "Each run's scores, per topic and overall, as trec_eval prints them",
    "changes.csv": "The grades that differ from the last release; an empty cell means no grade",
    f"{FOLDER}/": "A folder to send to each group, which names no other group's runs",
    CHECKSUMS: f"Checksums; verify them with: sha256sum -c {CHECKSUMS}",
}


def release_files(report: Report, *, participants: bool) -> dict[str, bytes]:
    snapshot, evaluation, draft, measures = report.snapshot, report.evaluation, report.draft, report.measures
    files = {
        "report.html": report.html(released=True),
        "qrels.txt": "".join(export.qrels_lines(draft.qrels)),
        "topics.jsonl": "".join(export.topic_lines(snapshot.setup.topics[topic] for topic in snapshot.states)),
    }
    if evaluation.has_base:
        added = {
            topic: {document: grade for document, grade in state.qrels.items() if document not in state.base_grades}
            for topic, state in snapshot.states.items()
        }
        files["qrels-additions.txt"] = "".join(export.qrels_lines(added))
    if draft.number > 1:
        files["changes.csv"] = "".join(export.csv_lines(Change._fields, draft.changes))
    in_trec_eval = in_trec_order([each for each in (*DEFAULT_MEASURES, *measures) if _is_in_trec_eval(each)])
    scores = evaluation.scores([measure.name for measure in in_trec_eval])
    stems = file_stems(scores.runs)
    for index, run in enumerate(scores.runs):
        one = replace(scores, runs=(run,), values=scores.values[:, [index]], overall=scores.overall[:, [index]])
        files[f"scores/{stems[run]}.txt"] = score_text(one, "trec", per_topic=True)
    command = _trec_eval_command(in_trec_eval, evaluation.options.level)
    contents = {path: text.encode() for path, text in files.items()}
    heading = f"{snapshot.setup.settings.name}: release {draft.number} of {draft.created_at[:10]}"
    renamed = [f"scores/{stem}.txt is of the run {run!r}." for run, stem in stems.items() if stem != run]
    if participants:
        contents |= participant_files(evaluation, report.scores, f"{heading}.", report.progress)
        folders = group_folders(evaluation).items()
        renamed += [f"{FOLDER}/{folder}/ is for the group {group!r}." for group, folder in folders if folder != group]
    contents["README.txt"] = _read_me(heading, draft, [*contents, CHECKSUMS], command, renamed).encode()
    checksums = (f"{sha256(contents[path]).hexdigest()}  {path}\n" for path in sorted(contents))
    return contents | {CHECKSUMS: "".join(checksums).encode()}


def _is_in_trec_eval(measure: Measure) -> bool:
    """One command can list cutoffs and recall levels, but not several values of any other parameter."""
    if not measure.trec_stem or measure.parameter is None:
        return bool(measure.trec_stem)
    # trec_eval names a recall level by two decimals.
    return measure.family.parameter is RECALL_LEVEL and measure.parameter == round(measure.parameter, 2)


def _trec_eval_command(measures: Iterable[Measure], level: int) -> str:
    numbers = defaultdict(list)
    for measure in measures:
        numbers[measure.trec_stem].append(measure.trec_name.removeprefix(measure.trec_stem).removeprefix("_"))
    flags = (f"-m {stem}.{','.join(listed)}".removesuffix(".") for stem, listed in numbers.items())
    return f"trec_eval -c -q -l {level} {' '.join(flags)} qrels.txt RUN"


def _read_me(heading: str, draft: Draft, paths: Sequence[str], command: str, renamed: Sequence[str]) -> str:
    present = (each for each in _CONTENTS if any(path.startswith(each) for path in paths))
    parts = [
        f"{heading}, with {draft.contents}.",
        "\n".join(f"{each:<21}{_CONTENTS[each]}" for each in present),
        "\n".join(f"Warning: {warning}" for warning in draft.warnings),
        draft.changes_summary,
        "To score a run, or to reproduce its file in scores/, give this command its uncompressed TREC run file as RUN:",
        f"    {command}",
        "The scores are those of trec_eval 10.0. Version 9 holds a run's scores as 32-bit numbers, so it can differ\n"
        "where two of them agree to seven digits. It also prints no lines for a topic that the run lacks.",
        "\n".join(note for flags, note in _VERSION_9.items() if any(f"-m {flag}" in command for flag in flags)),
        "\n".join(renamed),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
