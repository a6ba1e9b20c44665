"""Reading documents as passages: split here, or made elsewhere and naming their parents."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from itertools import groupby
from numbers import Integral

from assessor.errors import AssessorError, Message, Option, Remark
from assessor.formats.cells import quoted
from assessor.formats.options import ReadOptions
from assessor.model import Document, Passage, counted, examples
from assessor.structure import Structure
from assessor.text.parents import PATTERN_ADVICE, SEPARATOR, parent_by, split_from
from assessor.text.splitting import End, passage_spans

UNNUMBERED = -1
"""The number of a passage whose place among its siblings is yet to be worked out."""
_LONGEST_PARENT = 500

Read = Callable[[Set[str] | None], Iterator[Document]]
"""Reads the documents with these ids, or all."""


def check_options(options: ReadOptions) -> None:
    given = [Option(name) for name in ("split", "parent_field", "parent_pattern") if getattr(options, name) is not None]
    if len(given) > 1:
        raise AssessorError(Message(given[0], " and ", given[1], " do not go together. Use one of them."))
    if options.position_field is not None and options.parent_field is None and options.parent_pattern is None:
        named = Option("parent_field"), " or ", Option("parent_pattern")
        raise AssessorError(Message(Option("position_field"), " needs ", *named, "."))
    if options.split is not None and not (isinstance(options.split, Integral) and 1 < options.split <= 1_000_000):
        raise AssessorError(Message(Option("split"), " takes the most words that a passage may have, such as 200."))


def read_passages(
    read: Read, options: ReadOptions, notes: list[str], wanted: Set[str] | None, whole: Set[str]
) -> Iterator[Document]:
    """With the `wanted` passages come the others of their parents. Parents with the ids `whole` come unsplit too."""
    check_options(options)
    if options.split:
        return _read_split(read, int(options.split), notes, wanted, whole)
    if wanted is None:
        return with_parents(read(None), options, notes)
    return _with_siblings(with_parents(read(None), options, []), options, notes, wanted) if wanted else read(wanted)


def split(document: Document, most_words: int) -> list[Document]:
    """A short document stays as it is, unless its id could be another's passage: then it is its own only passage."""
    text = document.text
    spans = list(passage_spans(text, most_words, _known_ends(document.structure))) if len(text) > 1 else []
    if len(spans) < 2 and not (text.strip() and split_from(document.id)):
        return [document]
    spans = spans or [(0, len(text))]
    return [
        replace(
            document,
            id=f"{document.id}{SEPARATOR}{number}",
            text=text[start:end],
            structure=structure,
            passage=Passage(document.id, number, start, most_words),
        )
        for number, ((start, end), structure) in enumerate(zip(spans, document.structure.pieces(spans), strict=True), 1)
    ]


def _known_ends(structure: Structure) -> list[tuple[int, End]]:
    """A heading stays with what follows it, and a table's row stays whole."""
    ends: dict[int, End] = {}
    headings, row = [], None
    for span in structure:
        if span.kind == "heading":
            ends[span.start] = End.SECTION
            headings.append(span)
        elif span.kind in ("item", "quote", "code", "table"):
            ends.setdefault(span.start, End.PARAGRAPH)
            ends.setdefault(span.end, End.PARAGRAPH)
        elif span.kind == "cell":
            ends.setdefault(span.start, End.SENTENCE if span.numbers[0] != row else End.CLAUSE)
            row = span.numbers[0]
    for heading in headings:
        ends[heading.end] = End.HEADING
    return sorted(ends.items())


def _read_split(
    read: Read, most_words: int, notes: list[str], wanted: Set[str] | None, whole: Set[str]
) -> Iterator[Document]:
    parents = None if wanted is None else {*wanted, *filter(None, map(split_from, wanted))}
    contents: dict[str, int] = {}
    clashing, renamed, long, passages = set[str](), list[str](), 0, 0
    for document in read(parents):
        content = hash((document.title, document.text, *document.fields.items(), document.original))
        if document.id in contents:
            clashing.update([document.id] * (contents[document.id] != content))
            continue
        contents[document.id] = content
        pieces = split(document, most_words)
        is_pooled = wanted is not None and document.id in wanted and not split_from(document.id)
        if pieces[0] is not document and (is_pooled or document.id in whole):
            yield document
        yield from pieces
        if len(pieces) > 1:
            long, passages = long + 1, passages + len(pieces)
        elif pieces[0] is not document:
            renamed.append(pieces[0].id)
    if clashing:
        # Reading these again names both places, or counts the later ones among the skipped records.
        notes.clear()
        list(read(clashing))
    if long:
        short = len(contents) - long
        rest = f" {counted(short, 'other')} stayed in one piece." if short else ""
        size = f"of up to {most_words:,} words"
        notes.append(Remark(f"Split {counted(long, 'document')} into {passages:,} passages {size}.{rest}"))
    elif contents:
        notes.append(Remark(f"No document has more than {most_words:,} words, so none was split."))
    if renamed:
        notes.append(f"An id that ends like a passage's gets a number too, so that none collide: {examples(renamed)}.")


def with_parents(documents: Iterable[Document], options: ReadOptions, notes: list[str]) -> Iterator[Document]:
    """Each with the parent that it names, if it names one. It is an error if none does."""
    field, by_id = options.parent_field or "", None
    if options.parent_field is None:
        by_id = parent_by(options.parent_pattern or "")
    first, named, total = None, 0, 0
    for document in documents:
        first, total = first or document, total + 1
        parent = by_id(document.id) if by_id else document.content(field).strip()
        if len(parent) > _LONGEST_PARENT and not by_id:
            cause = f"In document {document.id}, {quoted(field)} is too long to be a parent's id. Check "
            raise AssessorError(Message(cause, Option("parent_field"), "."))
        if parent in ("", document.id):
            yield document
        else:
            named += 1
            yield replace(document, passage=Passage(parent, _position(document, options.position_field)))
    if first and not named:
        if by_id:
            cause = f'No id fits the pattern "{options.parent_pattern}": they are like {quoted(first.id)}. '
            raise AssessorError(cause + PATTERN_ADVICE)
        others = f"The fields are {examples(first.fields, 12)}." if first.fields else "They have no other fields."
        cause = f"No document names a parent in {quoted(field)}. {others} If that one was read as their own id, use "
        raise AssessorError(Message(cause, Option("id_column"), "."))
    if named < total:
        notes.append(f"{total - named:,} of {counted(total, 'document')} name no parent, and are not passages.")


def _position(document: Document, field: str | None) -> int:
    if field is None:
        return UNNUMBERED
    text = document.content(field).strip()
    if not (text.isdecimal() and len(text) < 19):
        cause = f"In document {document.id}, {quoted(field)} is {quoted(text)}, and not a whole number. Check "
        raise AssessorError(Message(cause, Option("position_field"), "."))
    return int(text)


def _with_siblings(
    documents: Iterable[Document], options: ReadOptions, notes: list[str], wanted: Set[str]
) -> Iterator[Document]:
    """A pattern tells the wanted parents beforehand. A field tells one only when its wanted passage comes by."""
    parents = set(map(parent_by(options.parent_pattern), wanted)) if options.parent_pattern else set()
    stretches: dict[str, int] = {}
    are_apart = False
    for parent, following in groupby(documents, lambda each: each.passage and each.passage.parent):
        if parent is None:
            yield from (document for document in following if document.id in wanted)
            continue
        siblings = list(following)
        if parent in parents or any(document.id in wanted for document in siblings):
            are_apart |= parent in stretches
            parents.add(parent)
            stretches[parent] = stretches.get(parent, 0) + len(siblings)
            yield from siblings
    if options.parent_field and (are_apart or set(stretches.values()) == {1}):
        notes.append(
            "A parent's passages do not follow each other in the corpus, so one pass may have missed neighbours. "
            "To have them all, sort the corpus by parent, or import the whole of it."
        )
