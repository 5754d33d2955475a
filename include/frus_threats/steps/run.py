"""Running a step: the partitions that are due are made, checked, and only then committed."""

import traceback
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import NamedTuple

from frus_threats.errors import FrusError
from frus_threats.parallel import batches, map_in_processes, side_by_side
from frus_threats.steps.checks import check_rows, check_tables
from frus_threats.steps.code_hash import code_behind
from frus_threats.steps.declare import Outcome, SameAsBefore, Status, Step, Wait, Work
from frus_threats.steps.plan import is_due, partition_of, partitions_of, plan
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CORPUS, IN_USE

# Partitions that are made between two commits, and so the most that a kill can cost.
COMMITTED_TOGETHER = 48


class Made(NamedTuple):
    outcome: Outcome
    record: Record | None = None
    error: Exception | None = None
    is_unchecked: bool = False


class Ran(NamedTuple):
    step: Step
    made: list[Made]

    @property
    def errors(self) -> list[Exception]:
        return [each.error for each in self.made if each.error]

    def outcome(self) -> Outcome:
        """That of all its partitions. Raises the first error."""
        if self.errors:
            raise self.errors[0]
        outcomes, per = [each.outcome for each in self.made], self.step.writes.per
        details = [*dict.fromkeys(filter(None, (each.detail for each in outcomes)))]
        if count := outcomes.count(Outcome("done")):
            details.insert(0, f"made for {count} {per}{'s' * (count > 1)}" if per else "made")
        statuses = {each.status for each in outcomes}
        status: Status = "done" if "done" in statuses else "skipped" if "skipped" in statuses else "unchanged"
        return Outcome(status, "; ".join(details))


type Job = tuple[Step, Work]


def due_partitions(store: Store, step: Step) -> list[str]:
    try:
        return [work.partition for work in plan(store, step, partitions_of(store, step)) if is_due(work)]
    except Wait:
        return []


def run_step(store: Store, step: Step, only: Collection[str] | None = None, even_if_current: bool = False) -> Outcome:
    """If a partition fails, the others are still made, and its error is raised at the end."""
    return run_together(store, [step], only, even_if_current)[step.name].outcome()


def run_together(
    store: Store, steps: Sequence[Step], only: Collection[str] | None = None, even_if_current: bool = False
) -> dict[str, Ran]:
    """Steps of which none reads another. Their partitions share the cores, and one's failure stops no other."""
    ran, due = {step.name: Ran(step, []) for step in steps}, list[Job]()
    with ExitStack() as locks:
        for name in sorted(step.name for step in steps if not step.batch):
            locks.enter_context(store.lock(f"steps/{name}"))
        for step, made in ran.values():
            try:
                partitions = partitions_of(store, step)
                wanted = {name: partitions[name] for name in partitions if only is None or name in only}
                due += [(step, work) for work in _due(plan(store, step, wanted), even_if_current)]
                made += map(Made, _remove_all_but(store, step, partitions))
            except Exception as error:
                made.append(_stopped(error))
        for group in batches(due, COMMITTED_TOGETHER):
            for (step, _), each in zip(group, _checked(store, _make_all(store, group)), strict=True):
                if each.record:
                    store.commit(each.record)
                ran[step.name].made.append(each)
    return ran


def _due(works: list[Work], even_if_current: bool) -> list[Work]:
    return [*filter(is_due, works)] or [replace(work, forced=True) for work in works if even_if_current]


def _make_all(store: Store, jobs: list[Job]) -> list[Made]:
    cores, ready = store.settings.workers, [step for step, work in jobs if not work.waits_for]
    workers = 1 if any(step.uses_all_cores for step in ready) else min(cores, len(ready))
    if workers > 1:
        # Once here, rather than in every process.
        for step in {step.name: step for step in ready}.values():
            for module in code_behind(step.function, step.writes.tables).imports:
                import_module(module)
        with_its_share = Store(replace(store.settings, workers=cores // workers))
        jobs = [(step, replace(work, store=with_its_share)) for step, work in jobs]
    # The largest come first, so that the cores finish together.
    by_size = sorted(jobs, key=lambda job: -sum(record.info["sentences"] for record in job[1].of(CORPUS)))
    made = dict(map_in_processes(lambda job: (job[1].record_name, _make(*job)), by_size, workers))
    return [made[work.record_name] for _, work in jobs]


def _checked(store: Store, made: list[Made]) -> list[Made]:
    """Checks them together, which is quicker, and one by one only if that fails."""
    try:
        check_tables(store, [each.record for each in made if each.record and each.is_unchecked])
    except FrusError as error:
        if len(made) == 1:
            return [Made(Outcome("skipped"), error=error)]
        return [checked for each in made for checked in _checked(store, [each])]
    return made


def _make(step: Step, work: Work) -> Made:
    if work.waits_for:
        return Made(Outcome("skipped", f"{work.partition} waits for {work.waits_for[0]}"))
    bookkeeping: dict = {"made_from": work.made_from, "requires": _requires(step, work)}
    try:
        output = step.function(work)
        volume = work.partition if step.writes.per == "volume" else None
        info = {**(output.info or {}), **work.read}
        stage = partial(
            work.store.stage,
            work.record_name,
            work.key,
            output.tables,
            files=output.files,
            volume=volume,
            info=info,
            **bookkeeping,
        )
        if not output.new_rows:
            return Made(output.outcome, stage(), is_unchecked=True)
        check = partial(check_rows, {**output.tables, **output.new_rows})
        return Made(output.outcome, side_by_side(stage, check, work.store.settings.workers)[0])
    except SameAsBefore:
        kept = work.last and replace(work.last, info=work.last.info | work.read, **bookkeeping)
        return Made(Outcome("unchanged"), kept)
    except Exception as error:
        return _stopped(error)


def _stopped(error: Exception) -> Made:
    if isinstance(error, Wait):
        return Made(Outcome("skipped", str(error)))
    # An error loses its traceback on the way out of a worker process.
    error.add_note("".join(traceback.format_tb(error.__traceback__)))
    return Made(Outcome("skipped"), error=error)


def _requires(step: Step, work: Work) -> dict[str, str]:
    """A volume's rows are shown only beside the text that they are of, and a model's only while it is in use."""
    requires = {IN_USE.prefix: work.model_id} if step.writes.by_model or IN_USE in step.reads else {}
    for record in work.records if step.writes.per == "volume" else ():
        if record.volume:
            requires |= {**record.requires, record.name: record.key}
    return requires


def _remove_all_but(store: Store, step: Step, partitions: Collection[str]) -> list[Outcome]:
    gone = {name: partition_of(step.writes, name) for name in store.records(step.writes.prefix)}
    gone = {name: partition for name, partition in gone.items() if partition not in partitions}
    for name in gone:
        store.remove(name)
    return [Outcome("done", f"removed {partition}") for partition in sorted(set(gone.values()))]
