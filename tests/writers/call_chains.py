"""Deep call chains that wander as a program's do: each shares its outer frames with the last."""

import random
from collections.abc import Iterator

FUNCTIONS = 4000


def call_chains(count: int) -> Iterator[list[int]]:
    """Numbers of functions, outermost first. Each function calls three others."""
    rng = random.Random(1)
    known: list[list[int]] = []
    chain = [0]
    for _ in range(count):
        if len(known) > 100 and rng.random() < 0.9:
            chain = known[rng.randrange(max(0, len(known) - 2000), len(known))]
        else:
            chain = chain[: max(1, len(chain) - rng.randrange(1, 8))]
            for _ in range(rng.randrange(20, 44) - len(chain)):
                chain.append((chain[-1] * 31 + rng.randrange(1, 4)) % FUNCTIONS)
            known.append(chain)
        yield chain
