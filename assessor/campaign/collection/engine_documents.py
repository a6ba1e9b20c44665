"""The documents that engines send. An index changes from week to week, and what was judged must not."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace as replaced
from typing import Any
from urllib.parse import urlsplit

from assessor.campaign.state.answers import current_answers
from assessor.campaign.state.context import Context
from assessor.errors import Message, Option
from assessor.formats.hits import Hit
from assessor.formats.options import ReadOptions
from assessor.model import Document, Progress, counted, examples, id_order
from assessor.services.engine import Engine
from assessor.services.templates import Template
from assessor.store.queries import log
from assessor.store.queries.documents import load_documents
from assessor.store.queries.engines import load_engines
from assessor.store.queries.pictures import load_folders
from assessor.store.queries.settings import load_settings


def documents_of(engine: Engine, hits: Iterable[Hit], notes: list[str]) -> list[Document]:
    from assessor.formats.readers.hit_documents import hit_documents

    options = ReadOptions(title_column=engine.title_column, text_columns=tuple(engine.text_columns))
    return hit_documents(urlsplit(engine.address).netloc, hits, options, notes)


def saved_engines(context: Context) -> dict[str, Engine]:
    with context.database.read() as transaction:
        return {run: Engine.from_settings(settings) for run, settings in load_engines(transaction).items()}


def text_sources(context: Context) -> list[Engine]:
    """The indexes to ask for text: those on the newest run's host, so that one login goes to one host."""
    able = [engine for engine in saved_engines(context).values() if Template(engine).dialect != "json"]
    by_index: dict[tuple[str, str], Engine] = {}
    for engine in able:
        address = urlsplit(engine.address)
        if address[:2] == urlsplit(able[0].address)[:2]:
            by_index.setdefault((address.path, engine.id_path), engine)
    return list(by_index.values())


def rank_eval_search(context: Context) -> tuple[str, str, dict[str, Any]]:
    """The newest run whose search `_rank_eval` can repeat, its index and that search. Failing one, stand-ins."""
    for run, engine in saved_engines(context).items():
        index = re.search(r"/([^/,*]+)/_search/?$", urlsplit(engine.address).path)
        if index and set(re.findall(r"\{\{(\w+)\}\}", engine.template)) == {"query"}:
            with suppress(ValueError, AttributeError):
                # It refuses aggregations, suggestions, highlights and explanations, none of which changes a ranking.
                unranked = ("aggs", "aggregations", "suggest", "highlight", "explain", "profile")
                search = {name: part for name, part in json.loads(engine.template).items() if name not in unranked}
                return run, index[1], search
    return "", "INDEX", {"query": {"multi_match": {"query": "{{query}}"}}}


def fetch(engine: Engine, ids: Collection[str], notes: list[str], progress: Progress) -> list[Document]:
    from assessor.services.searching import Searcher

    if not ids:
        return []
    found: dict[str, Hit] = {}
    with Searcher(engine) as searcher:
        for hit in searcher.documents(sorted(ids), progress):
            found.setdefault(hit.id, hit)
    return documents_of(engine, found.values(), notes)


def worth_saving(context: Context, documents: Sequence[Document], replace: bool, notes: list[str]) -> list[Document]:
    """The new ones, and the known ones that may change. Only the fields that assessors see are compared."""
    with context.database.read() as transaction:
        known = load_documents(transaction, (document.id for document in documents))
        settings, folders = load_settings(transaction), load_folders(transaction, known)
        shown = [*settings.shown_fields, *filter(None, [settings.picture_field])]
        differing = {
            each.id: names for each in documents if each.id in known and (names := _news(known[each.id], each, shown))
        }
        entries = log.entries_after(transaction) if differing else ()
        answers = current_answers(entry for entry in entries if entry.pair[1] in differing)
    judged = {document for (_, document, _), answer in answers.items() if not answer.is_open}
    saving = [document for document in documents if document.id not in known]
    changed_since_judged, changed = [], []
    for document in documents:
        if names := differing.get(document.id, []):
            old = replaced(known[document.id], folder=folders.get(document.id))
            if document.id in judged and any(old.content(name).strip() for name in shown):
                changed_since_judged.append(document.id)
            elif not replace and any(old.content(name).strip() for name in names):
                changed.append(document.id)
            else:
                fields = {**old.fields, **document.fields}
                saving.append(
                    replaced(old, title=document.title or old.title, text=document.text or old.text, fields=fields)
                )
    if changed_since_judged:
        notes.append(
            f"{counted(len(changed_since_judged), 'judged document')} changed in the engine: "
            f"{examples(sorted(changed_since_judged, key=id_order), 10)}. The text that was judged is kept."
        )
    if changed:
        listed = examples(sorted(changed, key=id_order))
        kept = (
            f"{counted(len(changed), 'unjudged document')} changed in the engine: {listed}. The stored text is kept; "
        )
        notes.append(Message(kept, Option("replace"), " takes the new one."))
    return saving


def _news(old: Document, new: Document, shown: Sequence[str]) -> list[str]:
    """The shown fields that read differently now. A template may leave a field out, or take another as the text."""
    names = [name for name in shown if new.content(name) and new.content(name) != old.content(name)]
    if not names:
        return []
    before = {" ".join(text.split()) for text in (old.title, old.text, *old.fields.values())}
    return [name for name in names if " ".join(new.content(name).split()) not in before]
