"""Build information-retrieval test collections. These names, and what docs/python.md lists, are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assessor.campaign.campaign import Campaign
    from assessor.errors import AssessorError
    from assessor.formats.options import ReadOptions
    from assessor.model import Grade, Scale, Topic
    from assessor.services.engine import Engine
    from assessor.standalone.score import score

__all__ = ["AssessorError", "Campaign", "Engine", "Grade", "ReadOptions", "Scale", "Topic", "score"]

_HOMES = {
    "AssessorError": "errors",
    "Campaign": "campaign.campaign",
    "Engine": "services.engine",
    "Grade": "model",
    "ReadOptions": "formats.options",
    "Scale": "model",
    "Topic": "model",
    "score": "standalone.score",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that each command pays only for the libraries that it needs.
    if name not in _HOMES:
        raise AttributeError(f"module 'assessor' has no attribute {name!r}")
    return getattr(import_module(f"assessor.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
