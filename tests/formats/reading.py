"""Each reader as a function of one path, with a result that can be compared."""

import pytest

from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions
from assessor.formats.preview import guess_kinds
from assessor.formats.readers.documents import read_documents
from assessor.formats.readers.groups import read_groups
from assessor.formats.readers.pool import read_pool
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from assessor.formats.readers.times import read_times
from assessor.formats.readers.topics import read_topics


def read_run(source, options, notes, known=()):
    (run,) = read_runs([source], options, notes, known)
    return run


def rankings(run):
    lines = list(zip(run.documents.to_pylist(), run.scores.tolist(), strict=True))
    return {topic: lines[run.offsets[i] : run.offsets[i + 1]] for i, topic in enumerate(run.topics)}


def read(kind, path, notes=None, known=(), wanted=None, **options):
    notes, options = [] if notes is None else notes, ReadOptions(**options)
    return {
        "topics": lambda: read_topics([path], options, notes),
        "documents": lambda: list(read_documents([path], options, notes, wanted=wanted)),
        "runs": lambda: rankings(read_run(path, options, notes, known)),
        "qrels": lambda: read_qrels(path, options, notes, known),
        "pool": lambda: read_pool(path, options, notes, known),
        "groups": lambda: {run: label.group for run, label in read_groups(path, options).items()},
        "times": lambda: read_times(path, options, notes, known, "run"),
    }[kind]()


def refusal(kind, path, **options):
    with pytest.raises(AssessorError) as caught:
        read(kind, path, **options)
    return str(caught.value)


def following_the_advice(kind, path, notes=None):
    """Read the file, and if it is refused, again with the first option that the message names."""
    try:
        return read(kind, path, notes)
    except AssessorError as error:
        option = error.message.options[0]
    return read(kind, path, notes, **{option.name: option.value or True})


def guess_kind(source, options):
    return next(reversed(guess_kinds(source, options)), None)
