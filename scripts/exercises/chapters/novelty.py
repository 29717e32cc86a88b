from typing import Any

import numpy as np

from exercises.definition import Exercise, Mistake, aided, tenths
from mcrl.aids.counts import count_bonus


def counted(visits: list[int], cell: int, scale: float) -> tuple[Any, ...]:
    after: Any = np.array(visits) + (np.arange(len(visits)) == cell)
    return count_bonus(after[cell], scale), after


COUNT_BONUS = Exercise(
    name="count-bonus",
    title="Pay for novelty",
    task=r"""
        The car has just reached `cell`. The list `visits` holds each cell's count so far, without
        this visit. Count it, and return two things: the bonus $\aid{b}$, and the counts.
        `scale` is $c$.
        """,
    hints=[
        "Add the visit first. A new cell then has $N = 1$, and pays the whole of $c$.",
        "Return a pair, as in `return bonus, visits`.",
    ],
    head='''
        def count_bonus(visits, cell, scale):
            """The bonus for this visit, and the new list of counts."""
        ''',
    body="""
        visits[cell] += 1
        return scale / visits[cell] ** 0.5, visits
        """,
    mistakes=[
        Mistake(" ** 0.5", "", "This fades as 1 / N. Doubt about an average fades as 1 / √N."),
        Mistake(
            "visits[cell] ** 0.5",
            "(visits[cell] - 1) ** 0.5",
            "This visit is not yet in the count, so a new cell divides by zero.",
        ),
        Mistake(
            "visits[cell] ** 0.5",
            "(visits[cell] + 1) ** 0.5",
            "This visit is counted twice. A first visit should pay the whole scale.",
        ),
        Mistake(
            "visits[cell] += 1\n        return scale / visits[cell] **",
            "return scale / (visits[cell] + 1) **",
            "The bonus is right, but the visit is not kept, so the cell would stay new for ever.",
        ),
        Mistake("scale / ", "scale * ", "This pays more for a familiar cell than for a new one."),
    ],
    rule=counted,
    cases=[([7, 3, 0], 1, 0.1), ([7, 3, 0], 2, 0.1)],
    draw=lambda rng: (rng.integers(30, size=4).tolist(), int(rng.integers(4)), tenths(rng)),
    training=aided(
        "aids:YourCounts",
        "Tile coding on the car, with your bonus. It is an optimist, and finds the flag without.",
    ),
)
EXERCISES = [COUNT_BONUS]
