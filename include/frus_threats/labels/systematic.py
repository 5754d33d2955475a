"""A random order of a sorted frame, of which any start is spread evenly over it."""

import hashlib
from itertools import count
from math import gcd, sqrt

GOLDEN_SECTION = (sqrt(5) - 1) / 2


def evenly_spread(size: int, length: int, salt: str) -> list[int]:
    """The first `length` places of a circular systematic sample. The random start gives every place the same chance.

    A stride of the golden section keeps them apart wherever the coder stops, and one that shares no factor with
    `size` visits no place twice.
    """
    start = int(hashlib.sha256(salt.encode()).hexdigest(), 16)
    stride = next(each for each in count(round(size * GOLDEN_SECTION)) if gcd(each, size) == 1)
    return [(start + rank * stride) % size for rank in range(length)]
