"""The bytes of a web page as text, by the labels of the WHATWG Encoding Standard, as a browser reads them."""

import codecs
import re

import webencodings

_CHARSET = r"""charset\s{0,9}=\s{0,9}["']?([\w:.-]{1,40})"""
_DECLARED = re.compile(
    rf"""<!--.*?(?:-->|\Z)|<meta\b[^<>]*?{_CHARSET}|\A<\?xml[^<>]*?encoding=["']([\w.-]+)""", re.I | re.S | re.A
)
_DECLARATION_WITHIN = 4096


def decoded_page(body: bytes, headers: str = "", encoding: str | None = None, *, is_html: bool = True) -> str:
    """A BOM decides, or else the user's `encoding`, the server's headers, the page itself, or UTF-8."""
    if encoding:
        chosen = webencodings.Encoding(encoding, codecs.lookup(encoding))
    else:
        served = re.search(rf"(?ia)content-type:[^\n]*?{_CHARSET}", headers)
        chosen = (served and _labelled(served[1])) or (is_html and _declared(body)) or webencodings.UTF8
    return str(webencodings.decode(body, chosen, "replace")[0])


def _declared(body: bytes) -> webencodings.Encoding | None:
    for found in _DECLARED.finditer(body[:_DECLARATION_WITHIN].decode("latin-1")):
        # A page whose declaration can be read as ASCII is not UTF-16.
        if (encoding := _labelled(found[1] or found[2] or "")) and not encoding.name.startswith("utf-16"):
            return encoding
    return None


def _labelled(label: str) -> webencodings.Encoding | None:
    encoding = webencodings.lookup(label)
    # The standard decodes GBK as GB18030, which extends it.
    return webencodings.lookup("gb18030") if encoding and encoding.name == "gbk" else encoding
