"""A topic's title as plain text, wherever in a request it stands. JSON and URLs add their own escapes later."""

import re
from collections.abc import Callable

from assessor.errors import ServiceError

Escape = Callable[[str], str]
Keys = tuple[str, ...]
"""The names that lead to a value in the body, or the one name of a parameter."""

_OPERATOR = re.compile(r"(?<!\S)(AND|OR|NOT)(?!\S)")
_LOCAL_PARAMETERS = re.compile(r"\{!\s*(?:([\w.]+)(?![\w.=]))?((?:'[^']*'?|\"[^\"]*\"?|[^}'\"])*)(\})?")
"""Solr's `{!parser name=value}`, which may break off where the query stands."""


def plain(text: str) -> str:
    return text


def _backslashed(characters: str) -> Escape:
    special = re.compile(f"[{re.escape(characters)}\\\\]")
    return lambda text: special.sub(r"\\\g<0>", text)


def lucene(text: str) -> str:
    return _OPERATOR.sub(r"\\\1", _backslashed('+-=&|!(){}[]^"~*?:/')(text))


def _query_string(text: str) -> str:
    # These two begin a range even after a backslash.
    return lucene(re.sub("[<>]", " ", text))


def _without_macros(text: str) -> str:
    """Solr expands `${name}` in every parameter."""
    return text.replace("${", "$ {")


def _dismax(text: str) -> str:
    """It takes a backslash for text, so its few operators can only be left out."""
    text = re.sub(r"(?<!\S)[+-]+", "", text.replace('"', " "))
    return _without_macros(_OPERATOR.sub(lambda found: found[0].lower(), text))


def _without_apostrophes(text: str) -> str:
    if "'" in text or "\\" in text:
        raise ServiceError(
            "The template has the query between single quotes, which each language escapes in its own way. "
            "Use double quotes, or give the query a parameter of its own."
        )
    return text


def quoted_escape(before: str) -> Escape:
    """Inside a statement in GraphQL, YQL or SQL, where a quote would end the query. `before` is that up to there."""
    if re.sub(r"\\.", "", before).count('"') % 2:
        return _backslashed('"')
    return _without_apostrophes if re.search(r"'[%*]?$", before) else plain


def opensearch_escape(keys: Keys) -> Escape:
    """Also Elasticsearch's."""
    clause, field, name = ("", "", "", *keys)[-3:]
    if name == "query":
        return {"query_string": _query_string, "simple_query_string": _backslashed('+-|"*()~')}.get(field, plain)
    if keys == ("?", "q"):
        return _query_string
    for pattern, characters in (("wildcard", "*?"), ("regexp", '.?+*|{}[]()"#@&<>~')):
        if field == pattern or (clause == pattern and name in ("value", pattern)):
            return _backslashed(characters)
    return plain


def solr_escape(keys: Keys, before: str, default_parser: str, template: str) -> Escape:
    """`before` is the text of the same value, up to the query. `default_parser` is the request's `defType`."""
    name = keys[-1]
    local = next(reversed(list(_LOCAL_PARAMETERS.finditer(before))), None)
    reference = re.compile(rf"\bv=\${re.escape(name)}(?![\w.])")
    referring = next((each for each in _LOCAL_PARAMETERS.finditer(template) if reference.search(each[2])), None)
    if found := local or referring:
        named = re.search(r"\b(?:type|defType)=(\w+)", found[2])
        parser = found[1] or (named[1] if named else "lucene")
    elif name in ("query", "v") and len(keys) > 1 and keys[-2] not in ("?", "params"):
        parser = keys[-2]
    elif name in ("spellcheck.q", "suggest.q") or name.startswith("efi."):
        parser = "field"
    else:
        parser = default_parser if name in ("q", "query") else "lucene"
    escape = _SOLR_PARSERS.get(parser, _without_macros)
    if local and not local[3]:
        return lambda text: _backslashed("'\"")(escape(text))
    return escape


_SOLR_PARSERS: dict[str, Escape] = {
    **dict.fromkeys(("lucene", "edismax", "complexphrase", "simple", "boost", "bool"), lucene),
    **dict.fromkeys(("dismax", "querqy"), _dismax),
}
"""The others, such as `field` and `term`, have no syntax."""
