import inspect

import pytest

from assessor.formats.options import KINDS
from assessor.formats.registry import ANY, FORMATS, _function


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
def test_each_row_names_functions_that_take_what_they_will_be_given(format):
    def arguments(name):
        return list(inspect.signature(_function(name)).parameters)

    assert format.recogniser in (None, ANY) or arguments(format.recogniser) == ["file"]
    assert arguments(format.reader) == (["file"] if format.gives_documents else ["file", "notes"])


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_last_format_of_a_kind_takes_any_file(kind):
    *others, last = (format.is_last_resort for format in FORMATS if kind in format.kinds)
    assert last
    assert not any(others)
