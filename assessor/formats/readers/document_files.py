"""Which of a folder's files are read as documents, and under which ids."""

import re
from collections import deque
from collections.abc import Iterator, Sequence, Set
from pathlib import Path, PurePosixPath

from assessor.errors import InputError, Message, Option
from assessor.formats.io.file_ids import TEXT_SUFFIX, file_ids
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile, Watcher
from assessor.formats.options import Input, ReadOptions
from assessor.formats.parsers.picture_files import PICTURE_SUFFIXES
from assessor.formats.registry import format_of
from assessor.model import counted, examples, storable

MOST_NAMED = 20
"""How many files a note names."""
SKIP_FILES = Message("To leave out such files, use ", Option("skip_broken"), ".")

_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e|_success)(\.txt|\.md)?", re.IGNORECASE)
_OTHER_SUFFIXES = """
    doc dot dotx rtf odt ott ods odp odg xls xlsb ppt pptx pps ppsx pages numbers key epub mobi msg one vsd vsdx xps
    svg ico eps ps psd ai heic heif emf wmf css js dtd woff woff2 ttf otf eot wasm
    mp3 mp4 m4a m4v wav flac ogg aac mov avi mkv webm wmv mpg mpeg
    zip rar 7z dmg iso exe dll msi so pyc class jar lnk url webloc tmp bak wbk crdownload
    db sqlite assessor assessor-journal
"""
_NOT_READ = {f".{suffix}" for suffix in _OTHER_SUFFIXES.split()}
_PDF_OR_WORD = (".pdf", ".docx")
_DATA_SUFFIXES = (".csv", ".xlsx", ".xlsm", ".json")
_BESIDE_A_PAGE = re.compile(r"(.+)_files")
"""The folder in which a browser saves a page's pictures and scripts."""


def document_files(
    source: Input, options: ReadOptions, notes: list[str], watcher: Watcher, wanted: Set[str] | None = None
) -> Iterator[InputFile]:
    found = deque(input_files([source], "documents", options, watcher, wanted))
    if not (found and found[0].folder):
        yield from found
        return
    paths = {file.own_path for file in found}
    left_out = dict.fromkeys(file.own_path for file in found if _is_left_out(file, paths))
    left_out |= dict.fromkeys(_set_apart([file for file in found if file.own_path not in left_out], options))
    ids = file_ids(file.own_path for file in found if file.own_path not in left_out)
    if left_out:
        names = storable(examples(left_out, MOST_NAMED))
        notes.append(f"{source}: passed over {counted(len(left_out), 'other file')}: {names}.")
    while found:
        file = found.popleft()  # Once read, it holds its first bytes, and so must not be kept.
        if file.own_path in ids:
            file.document_id = ids[file.own_path]
            yield file


def may_be_text(path: Path) -> bool:
    """Going by its name: whether its size tells how much text there is."""
    return path.suffix.lower() not in _NOT_READ and path.suffix.lower() not in (*_PDF_OR_WORD, *PICTURE_SUFFIXES)


def _is_left_out(file: InputFile, paths: Set[str]) -> bool:
    if file.suffix in _NOT_READ or _ABOUT_THE_FOLDER.fullmatch(file.name):
        return True
    page = _BESIDE_A_PAGE.fullmatch(str(PurePosixPath(file.own_path).parent))
    return bool(page and {f"{page[1]}.html", f"{page[1]}.htm"} & paths and not TEXT_SUFFIX.search(file.own_path))


def _set_apart(files: Sequence[InputFile], options: ReadOptions) -> list[str]:
    """Marks the files that are incidental to what the folder mainly holds, and returns those not to be read at all."""
    pictures = [file for file in files if file.suffix in PICTURE_SUFFIXES]
    printed = [file for file in files if file.suffix in _PDF_OR_WORD]
    if named := (options.format or "").lower():
        unwanted = [file for file in printed if file.suffix != f".{named}"] + pictures * (named != "picture")
        return [file.own_path for file in unwanted]
    others = [file for file in files if file.suffix not in (*_PDF_OR_WORD, *PICTURE_SUFFIXES)]
    data = [file for file in others if file.suffix in _DATA_SUFFIXES]
    texts = sum(bool(TEXT_SUFFIX.search(file.own_path)) for file in others)
    has_corpus = bool(pictures or printed) and any(map(_is_corpus, others))
    # Version 1.0 imported such a folder whatever state its other files were in, and scripts rely on that.
    if has_corpus or texts >= max(len(printed), 1):
        for file in (*printed, *pictures):
            file.is_incidental = True
    if texts + len(printed) > len(data) and not (options.id_column or options.title_column or options.text_columns):
        for file in data:
            file.is_incidental = True
    return [file.own_path for file in pictures] if has_corpus else []


def _is_corpus(file: InputFile) -> bool:
    """Whether it holds many documents. The pictures beside it are then those documents', and not further ones."""
    unread = file.anew()
    try:
        format = format_of(unread)
        return not format.whole_file and (format.gives_documents or bool(format.table(unread, [])))
    except InputError:
        return False
