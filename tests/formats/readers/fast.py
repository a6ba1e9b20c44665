from assessor.formats.readers.runs import fast_parts
from assessor.ranking import Run


def fast_run(file):
    parts = fast_parts(file, lambda part: part)
    return Run.of_parts(parts[0].name, parts) if parts else None
