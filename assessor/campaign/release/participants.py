"""A folder for each group. It holds that group's own scores and the topics' spread, and names no other run."""

from collections import defaultdict
from io import BytesIO

from matplotlib.figure import Figure

from assessor.campaign.release.file_names import file_stems, folder_names
from assessor.campaign.results.evaluation import Evaluation
from assessor.campaign.results.paper import SPREAD, spread
from assessor.model import Progress, counted
from assessor.ranking import Floats
from assessor.reports.chart_style import size_for
from assessor.reports.charts import AgainstMedian
from assessor.reports.tables import score_text, table_text
from assessor.scoring.evaluate import Scores

FOLDER = "participants"

_MOST_NAMED_TOPICS = 60


def group_folders(evaluation: Evaluation) -> dict[str, str]:
    return folder_names(sorted(set(evaluation.groups.values())))


def participant_files(evaluation: Evaluation, scores: Scores, heading: str, progress: Progress) -> dict[str, bytes]:
    """By path within the release. `heading` says which release this is."""
    members = defaultdict(list)
    for run, group in evaluation.groups.items():
        members[group].append(run)
    spreads = [spread(values) for values in scores.values]
    topics = _topics_csv(evaluation, scores, spreads).encode()
    width, height = size_for(topics=min(len(scores.topics), _MOST_NAMED_TOPICS))
    figure = Figure((width, height + 1))
    chart = AgainstMedian(figure, scores, scores.measures[0], spreads[0])
    files: dict[str, bytes] = {}
    for done, (group, folder) in enumerate(group_folders(evaluation).items()):
        own = scores.of_runs(members[group])
        contents = {
            "README.txt": _read_me(heading, group, own, len(scores.runs), evaluation.options.level).encode(),
            "scores.csv": score_text(own, "csv", per_topic=True).encode(),
            "topics.csv": topics,
        }
        for run, stem in file_stems(own.runs).items():
            progress("Writing the participants' folders", done / len(members))
            chart.show(run)
            figure.savefig(drawing := BytesIO(), format="pdf")
            contents[f"charts/{stem}.pdf"] = drawing.getvalue()
        files |= {f"{FOLDER}/{folder}/{name}": content for name, content in contents.items()}
    return files


def _topics_csv(evaluation: Evaluation, scores: Scores, spreads: list[Floats]) -> str:
    rows = (
        (topic, measure.name, *figures[:, place].tolist(), evaluation.title(topic))
        for place, topic in enumerate(scores.topics)
        for measure, figures in zip(scores.measures, spreads, strict=True)
    )
    return table_text(("topic", "measure", *SPREAD, "title"), rows, "csv")


def _read_me(heading: str, group: str, own: Scores, all_runs: int, level: int) -> str:
    parts = [
        heading,
        f"The results of {group}, over {counted(len(own.topics), 'topic')}. Grades from {level} up count as relevant, "
        "unless a measure's name gives another level.",
        score_text(own).rstrip(),
        "scores.csv  Your runs' scores on each topic; the topic `all` has the overall ones\n"
        f"topics.csv  Each topic's best, median and worst score among all {counted(all_runs, 'run')}, yours included\n"
        f"charts/     Each of your runs against the median, by {own.measures[0].name}",
    ]
    return "\n\n".join(parts) + "\n"
