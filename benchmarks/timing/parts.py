"""The parts of `make bench`, the most important first."""

import re
from typing import NamedTuple


class Part(NamedTuple):
    name: str
    # A script of this folder, with its arguments. A home is named in braces.
    command: str
    # Further arguments that make a trial short.
    in_trial: str = ""

    @property
    def homes(self) -> list[str]:
        return re.findall(r"\{(small|shipped|large|full)\}", self.command)


# The parts small, shipped, large and full make the homes of those names.
PARTS = [
    Part("small", "first_run.py {small}"),
    Part("shipped", "first_run.py {shipped} --shipped"),
    Part("release", "first_run.py {scratch} --command {release}"),
    Part("large", "large_homes.py {large}"),
    Part("full", "large_homes.py {full} --copy {large}", "--times 3"),
    Part("export-full", "estimates.py {full} --only export"),
    Part("pages-large", "pages.py {large} --requests 30", "--requests 2"),
    Part("pages-full", "pages.py {full} --requests 30", "--requests 2"),
    Part("estimates-small", "estimates.py {small} --only estimates"),
    Part("estimates-full", "estimates.py {full} --only estimates"),
    Part("measuring-full", "estimates.py {full} --only measuring"),
    Part("nights-full", "nights.py {full}"),
    Part("scoring", "scoring.py {large}", "--sentences 64 --baseline-sentences 32"),
    Part("ingest", "ingest.py"),
    Part("export-small", "estimates.py {small} --only export"),
    Part("commands-small", "commands.py {small}"),
    Part("commands-full", "commands.py {full}"),
    Part("paper", "paper.py {small}", "--every 50"),
    Part("own-documents", "own_documents.py", "10"),
    Part("scheduler", "scheduler.py {small}"),
    Part("cores", "cores.py {scratch}"),
]
