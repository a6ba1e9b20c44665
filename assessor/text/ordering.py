"""The order in which people expect ids and names."""

import re

_NUMBER = re.compile(r"0*([0-9]+)")


def natural_order(text: str) -> tuple[str, str]:
    """A sort key that takes numbers for numbers wherever they stand, so `doc#2` comes before `Doc#10`."""
    # A number is led by its length, since of two numbers the longer is the larger.
    return _NUMBER.sub(lambda number: f"0{chr(len(number[1]))}{number[1]}", text.casefold()), text
