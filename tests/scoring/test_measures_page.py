import re

from assessor.scoring.catalogue import CATALOGUE
from scripts.measures_page import PAGE, current_page
from tests.scoring.cases import overall


def test_the_page_shows_the_current_catalogue():
    page = PAGE.read_text("utf-8")
    assert page == current_page(), "run python -m scripts.measures_page"
    assert all(family.definition in page.replace("\\", "") for family in CATALOGUE)


def test_the_worked_examples_are_what_the_measures_give():
    examples = re.findall(r"^\| `(.+?)` \| `(.+?)` \| (\S+) \| ([0-9.]+) \|", PAGE.read_text("utf-8"), re.MULTILINE)
    assert len(examples) >= 10
    assert [f"{overall(*example):.4f}" for *example, _ in examples] == [value for *_, value in examples]
