"""The sample campaign."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from assessor.campaign.campaign import Campaign
from assessor.errors import StorageError
from assessor.paths import RESOURCES

SAMPLE_DEPTH = 15
SAMPLE_MODEL = "model-labelled"


def ensure_sample(path: Path) -> None:
    """Create the sample at `path`. A file that is there already stays, with whatever was judged in it."""
    if os.path.lexists(path):
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            _build(Path(folder, "sample"))
            Path(folder, "sample").rename(path)
    except OSError as error:
        raise StorageError(f"{path} cannot be created: {error.strerror}. Choose another folder.") from None


def _build(path: Path) -> None:
    files = RESOURCES / "sample"
    guidelines = (files / "guidelines.txt").read_text(encoding="utf-8")
    with Campaign.create(path, name="Sample", guidelines=guidelines, seed=1) as campaign:
        campaign.configure(allow_search=True)
        campaign.topics.add(files / "topics.jsonl")
        campaign.documents.add(files / "documents.jsonl")
        campaign.runs.add(files / "runs", groups=files / "groups.tsv")
        campaign.pool.add_depth(SAMPLE_DEPTH)
        campaign.qrels.add(files / "model-labelled.qrels", assessor=SAMPLE_MODEL, model=True)
