"""Keeping the actors of one time out of the documents of another. A user's own sheet can span centuries."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from frus_threats.attribution.reading import Reading
from frus_threats.corpus.actors import UNDATED

# The model learnt from volumes that cover no more than about this many years.
LONGEST_ERA = 12


def in_eras(reading: Reading) -> Iterator[Reading]:
    """The volume, or its parts if it covers too many years. It is cut at the widest gap, and then near the middle."""
    years = sorted({each.heading.year or UNDATED for each in reading.documents})
    if not years or years[-1] - years[0] <= LONGEST_ERA:
        yield reading
        return
    _, cut = max(pairwise(years), key=lambda gap: (gap[1] - gap[0], -abs(sum(gap) - years[0] - years[-1])))
    for is_late in (False, True):
        own = [each for each in reading.documents if ((each.heading.year or UNDATED) >= cut) == is_late]
        yield from in_eras(replace(reading, documents=own))
