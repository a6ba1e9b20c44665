"""What a forecast has to go on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assessor.errors import AssessorError
from assessor.model import counted
from assessor.pooling.depth import best_ranks
from assessor.ranking import UNJUDGED, Floats, Grades, Mask, RunSet

FEWEST_OF_EACH = 5
"""How many relevant pairs, and how many others, must be judged before there is a forecast."""


class TooLittleJudged(AssessorError):
    """There are not yet enough grades to learn from."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The arrays go by pair number."""

    runs: RunSet
    grades: Grades
    """People's."""
    candidates: Mask
    """The pool whose final scores are wanted."""
    model: Grades | None = None
    """A model's grades, on any scale."""
    chances: Floats | None = None
    """With which the strategy `check` drew a pair; 1 for all others."""
    greedy: bool = False
    """Whether a greedy strategy chose some of the judged pairs."""
    handpicked: Mask | None = None
    """Graded for reasons that the runs do not show: in base qrels, or in a search."""
    gaps: Floats | None = None
    """How likely a pair is to be of a kind that people have left out, such as those without text."""
    unbegun: Mask | None = None
    """In a topic none of whose pooled pairs has a grade."""

    @cached_property
    def open(self) -> Mask:
        ungraded: Mask = self.candidates & (self.grades == UNJUDGED)
        return ungraded

    @property
    def is_sample(self) -> bool:
        return self.chances is not None and bool((self.chances < 1).any())

    def learnt_from(self, level: int) -> tuple[Mask, bool]:
        """The open pairs with the graded ones that are like them, and whether it could do without handpicked ones."""
        # Pairs below the candidates' depth were judged because some other system liked them: they are no fair sample.
        best = best_ranks(self.runs)
        graded = (self.grades != UNJUDGED) & (best <= best[self.candidates].max())
        fair = graded if self.handpicked is None else graded & ~self.handpicked
        is_fair = _is_enough(self.grades[fair], level)
        return self.open | (fair if is_fair else graded), is_fair


def check_enough(grades: Grades, level: int) -> None:
    if not _is_enough(grades, level):
        raise TooLittleJudged(
            f"Too little is judged for a forecast: {counted(len(grades), 'pair')}, {(grades >= level).sum():,} "
            f"relevant. Judge until at least {FEWEST_OF_EACH} pairs are relevant and {FEWEST_OF_EACH} are not."
        )


def _is_enough(grades: Grades, level: int) -> bool:
    relevant = int(np.count_nonzero(grades >= level))
    return min(relevant, len(grades) - relevant) >= FEWEST_OF_EACH
