"""From an engine's address and template to the request for one query."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.hits import OPENSEARCH_HITS, SOLR_HITS, at
from assessor.services.engine import DEFAULT_DEPTH, VARIABLES, Engine
from assessor.services.escaping import Escape, Keys, opensearch_escape, plain, quoted_escape, solr_escape
from assessor.services.logins import KEY, SECRET_NAME

Dialect = Literal["opensearch", "solr", "json"]
"""Elasticsearch's is OpenSearch's."""

QUERY, DEPTH = "{{query}}", "{{depth}}"

_ORIGIN = "The template"
_PARAMETER = "?"
"""The first of a URL parameter's `Keys`."""
_MARK = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_KNOWN_MARK = re.compile(r"\{\{(?:query|depth|key)\}\}")
_STRING_OR_MARK = re.compile(rf'"(?:[^"\\\n]|\\.)*"|({_KNOWN_MARK.pattern})')
# As Quepid and OpenSearch's Search Relevance Workbench write it.
_OTHERS_QUERY = re.compile(r"#\$query##|%SearchText%")
_SCRIPT_CODE = (("script", "source"), ("script", "inline"))
_SIZES = {"opensearch": ("size",), "solr": ("limit", "rows", "json.limit"), "json": ()}
_OFFSETS = {"opensearch": ("from",), "solr": ("offset", "start"), "json": ()}
# With these, a response would no longer say that a shard failed, or not in JSON.
_DROPPED = {"opensearch": ("filter_path", "format"), "solr": ("omitHeader", "wt", "json.wrf"), "json": ()}


@dataclass(frozen=True)
class Request:
    url: str
    body: Any
    """JSON to POST, or None for a GET."""


class Template:
    """Checked once, and filled in for each topic."""

    def __init__(self, engine: Engine) -> None:
        address, text = urlsplit(_plain_marks(engine.address)), _plain_marks(engine.template).lstrip("\ufeff")
        self._engine = engine
        self._host, self._path = f"{address.scheme}://{address.netloc}", address.path
        self._text = f"{self._path} {address.query} {text}"
        is_json = text.lstrip().startswith(("{", "["))
        self._body = _json(text) if is_json else None
        self._parameters = _parameters(address.query) + ([] if is_json else _parameters(_checked_parameters(text)))
        self.dialect = self._dialect()
        if self.dialect == "solr" and isinstance(self._body, dict) and "q" in self._body:
            self._body = {"params": self._body}
        self._check()
        own_depth = self._number(_SIZES[self.dialect])
        self.depth = engine.depth or own_depth or DEFAULT_DEPTH
        self.asks_for_depth = self.dialect != "json" or DEPTH in self._text
        self.login = engine.login("ApiKey" if self.dialect == "opensearch" else "Bearer")
        self._default_parser = str(next(self._settings(["defType"]), "lucene"))
        self._set_depth()

    def request(self, query: str) -> Request:
        parameters = [(name, self._fill(value, (_PARAMETER, name), query)) for name, value in self._parameters]
        # A step of a path that is all dots would lead elsewhere.
        step = quote(query, safe="").replace(".", "%2E")
        path = self._path.replace(DEPTH, str(self.depth)).replace(QUERY, step)
        return Request(self._url(path, parameters), self._fill(self._body, (), query))

    def request_for_documents(self, ids: Sequence[str]) -> Request:
        """Asks for all fields, and with none of the template's filters. Only for OpenSearch and Solr."""
        field = re.sub(r"^(\$\.)?(_source\.|fields\.)?", "", self._engine.id_path)
        room = 10 * len(ids)  # An id may be in several indexes of an alias, or in several variants of a product.
        body: dict[str, Any]
        if self.dialect == "solr":
            wanted = " OR ".join(json.dumps(each, ensure_ascii=False) for each in ids)
            settings = {"defType": "lucene", "wt": "json", "omitHeader": "false", "expandMacros": "false"}
            body = {"query": f"{field or 'id'}:({wanted})", "limit": room, "fields": "*", "params": settings}
        elif field in ("", "_id"):
            body = {"query": {"ids": {"values": list(ids)}}, "size": room}
        else:
            either = [{"terms": {name: list(ids)}} for name in (field, f"{field}.keyword")]
            body = {"query": {"bool": {"should": either}}, "size": room}
        keys = [(name, self.login.key) for name, value in self._parameters if value == KEY]
        return Request(self._url(self._path, keys), body)

    def _url(self, path: str, parameters: Sequence[tuple[str, Any]]) -> str:
        return f"{self._host}{path}?{urlencode(parameters, quote_via=quote)}".removesuffix("?")

    def _dialect(self) -> Dialect:
        path, hits_path = self._path.rstrip("/"), self._engine.hits_path
        if path.endswith("/_search"):
            return "opensearch"
        if path.endswith("/_search/template"):
            return "json"
        if "/solr/" in path or hits_path == SOLR_HITS:
            return "solr"
        if hits_path:
            return "opensearch" if hits_path == OPENSEARCH_HITS else "json"
        if path.endswith(("/select", "/query")) or next(self._settings(["defType", "qf", "rows"]), None):
            return "solr"
        return "opensearch" if isinstance(at(self._body, "query"), dict) else "json"

    def _check(self) -> None:
        unknown = [found[0] for found in _MARK.finditer(self._text) if not _KNOWN_MARK.fullmatch(found[0])]
        # There the engine fills in marks of its own.
        if unknown and "/_search/template" not in self._path:
            raise InputError(_ORIGIN, f"{unknown[0]} stands for nothing.", f"It can have {QUERY}, {DEPTH} and {KEY}.")
        values = [*(((_PARAMETER, name), value) for name, value in self._parameters), *_texts(self._body, ())]
        if QUERY not in self._path and not any(QUERY in value for _, value in values):
            raise InputError(_ORIGIN, f"It has no {QUERY}.", "Write that where each topic's title is to go.")
        if self.dialect != "json" and not isinstance(self._body, dict | None):
            raise InputError(_ORIGIN, "It is a list.", 'Write one request: {"query": ...}.')
        for keys, value in values:
            # Deeper in a body, these are the names of ordinary fields.
            may_be_secret = len(keys) == 1 or keys[0] == _PARAMETER or keys[-1] not in ("key", "token", "auth")
            is_filled = value and not _KNOWN_MARK.search(value)
            if keys and may_be_secret and is_filled and re.fullmatch(SECRET_NAME, keys[-1], re.IGNORECASE):
                remedy = f"Write {KEY} in its place, and give it as the login's key, or in {VARIABLES}_KEY."
                raise InputError(_ORIGIN, f'"{keys[-1]}" holds a secret, and templates are stored.', remedy)
            if QUERY in value and (keys[-1:] == ("script",) or keys[-2:] in _SCRIPT_CODE):
                raise InputError(_ORIGIN, f"{QUERY} stands in a script's code.", 'Pass it in the script\'s "params".')
        if any(QUERY in name for keys, _ in values for name in keys):
            raise InputError(_ORIGIN, f"{QUERY} stands in a name, where it is not filled in.", "Make it a value.")
        if offset := self._number(_OFFSETS[self.dialect]):
            raise InputError(_ORIGIN, f"It skips the first {offset} hits.", "A run begins at the top: remove that.")

    def _settings(self, names: Sequence[str]) -> Iterator[Any]:
        """The values that these have as parameters, at the top of the body, or in Solr's `params`."""
        for given in (dict(self._parameters), self._body, at(self._body, "params")):
            if isinstance(given, dict):
                yield from (given[name] for name in names if name in given)

    def _number(self, names: Sequence[str]) -> int | None:
        for value in self._settings(names):
            with suppress(ValueError, TypeError):
                return max(int(value), 0)
        return None

    def _set_depth(self) -> None:
        dropped = (*_SIZES[self.dialect], *_DROPPED[self.dialect])
        self._parameters = [(name, value) for name, value in self._parameters if name not in dropped]
        if self.dialect == "solr":
            self._parameters += [("rows", DEPTH), ("wt", "json"), ("omitHeader", "false")]
            if self._body is not None:
                self._body["limit"] = DEPTH
                if isinstance(given := self._body.get("params"), dict):
                    self._body["params"] = {name: value for name, value in given.items() if name not in dropped}
        elif self.dialect == "opensearch":
            if self._body is None:
                self._parameters.append(("size", DEPTH))
            else:
                self._body["size"] = DEPTH

    def _fill(self, value: Any, keys: Keys, query: str) -> Any:
        if isinstance(value, dict):
            return {name: self._fill(inner, (*keys, name), query) for name, inner in value.items()}
        if isinstance(value, list):
            return [self._fill(inner, keys, query) for inner in value]
        if value == DEPTH:
            return self.depth
        if not isinstance(value, str):
            return value

        def filling(mark: re.Match[str]) -> str:
            if mark[0] == QUERY:
                return self._escape(keys, value[: mark.start()].replace(QUERY, ""))(query)
            return str(self.depth) if mark[0] == DEPTH else self.login.key.strip()

        return _KNOWN_MARK.sub(filling, value)

    def _escape(self, keys: Keys, before: str) -> Escape:
        if self.dialect == "solr":
            return solr_escape(keys, before, self._default_parser, self._text)
        if self.dialect == "opensearch":
            return opensearch_escape(keys)
        # Another service's `q` has no syntax that we know, but a `query_string` in its body is passed on to an engine.
        escape = plain if keys[:1] == (_PARAMETER,) else opensearch_escape(keys)
        return quoted_escape(before) if escape is plain else escape


def example_template(address: str) -> str:
    """One to start from, for an address that may be half typed."""
    if QUERY in address:
        return ""
    if "/solr/" in address:
        return f"q={QUERY}\ndefType=edismax\nqf=title^2 description"
    return '{"query": {"multi_match": {\n  "query": "{{query}}",\n  "fields": ["title^2", "description"]\n}}}'


def _plain_marks(text: str) -> str:
    return _MARK.sub(r"{{\1}}", _OTHERS_QUERY.sub(QUERY, text))


def _json(text: str) -> Any:
    """A mark may stand without quotes, as a number would."""
    try:
        return json.loads(_STRING_OR_MARK.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], text))
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON ({error.msg.removesuffix(' at')})."
        raise InputError(_ORIGIN, cause, "Mend it.", line=error.lineno) from None
    except RecursionError:
        raise AssessorError("The template is nested too deeply.") from None


def _checked_parameters(text: str) -> str:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not re.match(r"\s*[?&]?[^\s=?{]+=", line):
            remedy = Message("Give a JSON body or name=value pairs, and the address as ", Option("engine"), ".")
            raise InputError(_ORIGIN, "This is neither JSON nor a parameter.", remedy, line=number)
    return "&".join(line.strip().removeprefix("?") for line in text.splitlines())


def _parameters(text: str) -> list[tuple[str, str]]:
    return parse_qsl(text, keep_blank_values=True)


def _texts(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, (*keys, name))
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, keys)
    elif isinstance(value, str):
        yield keys, value
