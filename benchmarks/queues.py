"""Times the next sentence of each queue, and an answer, in the package rather than through the pages.

    python benchmarks/queues.py HOME [--copies 9]

It works on a linked copy of the home, so the labels that it gives are thrown away. Every queue draws on all volumes.
"first" is the first sentence of a new process, and "opening" the first of each later coder.
"""

import argparse
import time

import numpy as np
from copies import EVERYTHING, add_options, linked_copy

from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence

ANSWERS = 100
ANSWERS_EACH = 30
QUEUES = [("random", "threat"), ("uncertain", "threat"), ("uncertain", "unscored"), ("second_opinion", "threat")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    with linked_copy(parser.parse_args()) as store:
        print("Milliseconds, as CPU/wall:")
        save_construct(store, "unscored", "Has no model.", ["firm", "stand fast", "determined"], "benchmark")
        for queue, construct in QUEUES:
            offering, answering = [], []
            for turn in range(ANSWERS):
                start = clocks()
                coder = f"{queue} {turn // ANSWERS_EACH}"
                offer = next_sentence(store, queue, construct, coder, EVERYTHING)
                offering.append((middle := clocks()) - start)
                answer(store, coder, construct, SentenceKey(*offer[:3]), turn % 2, queue, offer.draw)
                answering.append(clocks() - middle)
            figures = {
                "first": offering[0],
                "opening": np.max(offering[ANSWERS_EACH::ANSWERS_EACH], axis=0),
                "p95": np.percentile(offering, 95, axis=0),
                "answer p95": np.percentile(answering, 95, axis=0),
            }
            print(
                f"{queue:15}{construct:9}", *(f" {name} {cpu:.0f}/{wall:.0f}" for name, (cpu, wall) in figures.items())
            )


def clocks() -> np.ndarray:
    return np.array([time.process_time(), time.perf_counter()]) * 1000


if __name__ == "__main__":
    main()
