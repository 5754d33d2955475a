"""A pooled set of sentences, and its estimates by any of its columns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator import design_based, uncertainty
from frus_threats.measure.estimator.cells import Parts, Pooled
from frus_threats.measure.estimator.grouping import (
    Columns,
    Grouping,
    Groups,
    factorize,
    first_true,
    rows_of,
)
from frus_threats.measure.estimator.shares import Shares
from frus_threats.measure.estimator.totals import denominators, total

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

TOO_FEW = "the construct has too few random labels"


class Selection:
    def __init__(
        self,
        estimator: Estimator,
        pooled: Pooled,
        parts: Parts | None = None,
        columns: Sequence[str] | None = None,
        threads: int = 1,
    ) -> None:
        """`columns` are those of the sentences that it may be grouped by. Naming only a few saves time."""
        parts = parts or Parts.whole(pooled)
        self._combinations, combination = Grouping.of(pooled.groups, [*pooled.groups] if columns is None else columns)
        self._totals, self._shared = total(estimator, pooled, parts, combination, threads), parts.groups
        self._denominators = denominators(estimator, pooled, combination)
        self.estimator, self.is_empty = estimator, not len(self._totals.group)
        sentences = np.bincount(pooled.cells["unit"], pooled.cells["sentences"]).astype(float)
        shape = len(self._combinations), pooled.document.max(initial=-1) + 1
        self._in_documents = sparse.csr_array((sentences, (combination, pooled.document)), shape)

    def by(
        self,
        columns: Sequence[str],
        documents_as_sample: bool = False,
        errors_by: Sequence[str] | None = None,
        holding: Sequence[str] = (),
    ) -> Shares:
        """The share in each group. `errors_by` names the columns whose groups are to be compared, if any are,
        and `holding` those that they are to be compared within."""
        groups = self._groups(columns)
        compared = Grouping.of(groups.names, columns if errors_by is None else errors_by).members
        spread = uncertainty.GROUP_SPREAD if errors_by is None else uncertainty.COMPARED_SPREAD
        strata = Grouping.of(groups.names, holding).members if holding else None
        return self._shares(groups, compared, documents_as_sample, spread, strata)

    def by_period(self, grains: Sequence[str], columns: Sequence[str] = ()) -> Shares:
        """What `by` gives for each of the columns `grains` in turn, at once. The groups are `grain`, `period` and
        `columns`, and a null period has no row."""
        several = []
        for grain in grains:
            groups = self._groups([grain, *columns]).having(grain)
            several.append(groups._replace(names=groups.names.rename(columns={grain: "period"}).assign(grain=grain)))
        groups = Groups.stacked(several)
        return self._shares(groups, sparse.eye_array(len(groups.names), format="csr"), False, uncertainty.GROUP_SPREAD)

    def _shares(
        self,
        groups: Groups,
        compared: sparse.csr_array,
        documents_as_sample: bool,
        spread: float,
        strata: sparse.csr_array | None = None,
    ) -> Shares:
        sums, whole = self._sums(groups)
        sentences, labels, people = whole["sentences"], whole["labels"], whole["by_people"]
        sizes = groups.denominators @ self._in_documents
        # Though labels settle all of a pair's likely sentences, one that nobody has read may yet be about it.
        unread = sentences > whole["read"]
        sums["least"] = sums["settled"] + sums["selected_yes"]
        sums["most"] = sums["least"] + np.maximum(sums["open"] - sums["selected_yes"] - sums["selected_no"], unread)
        sums["open"] = np.maximum(sums["open"], sums["most"] - sums["settled"])
        method, reason = self._methods(whole)
        facts = {
            "sentences": sentences.astype(int),
            "documents": np.diff(sizes.indptr).astype(int)[groups.denominator],
            "labels": labels.astype(int),
            "positives": sums["positives"].astype(int),
            "labelled_by": first_true(
                {"both": (people > 0) & (people < labels), "person": people > 0, "model": labels > 0}
            ),
            "method": method,
            "reason": reason,
            "mean_probability": (sums["predicted"] / sentences).clip(0, 1),
            "frame_share": (whole["framed"] / sentences).clip(0, 1),
        }
        enough = np.flatnonzero(reason.isna())
        for name, values in design_based.estimates(rows_of(sums, enough), rows_of(whole, enough)).items():
            facts[name] = np.full(len(sentences), np.nan)
            facts[name][enough] = values
        table = pd.DataFrame(facts, copy=False)
        if not self.estimator.can_correct:
            return Shares(groups.names, table, sums["predicted"], None)

        counts = uncertainty.counts(self.estimator, self._totals, groups.members, compared, sums, spread, strata)
        if documents_as_sample:
            expected = groups.members @ self._totals.in_documents("expected")
            sizes, unread = sizes[groups.denominator], sums["chance_variance"]
            counts = uncertainty.with_sampled_documents(counts, expected, sizes, compared, unread)
        return Shares(groups.names, table, counts.mean, counts)

    def methods(self, columns: Sequence[str]) -> pd.DataFrame:
        """The groups of `by`, with their `method` alone."""
        groups = self._groups(columns)
        whole = rows_of(self._denominators.over(groups.denominators), groups.denominator)
        return groups.names.assign(method=self._methods(whole)[0])

    def _methods(self, whole: Columns) -> tuple[pd.Series, pd.Series]:
        """Each group's method, and why its own labels do not correct it alone."""
        every = np.ones(len(whole["sentences"]), bool)
        if not self.estimator.can_correct:
            return first_true({"uncorrected": every}), first_true({TOO_FEW: every})
        reason = design_based.why_too_few(whole)
        return first_true({"corrected": reason.isna().to_numpy(), "borrowed": every}), reason

    def outcomes(self) -> pd.DataFrame:
        """A design-based count for each document and group: its predictions, plus its labels' errors over their chance
        of being drawn (Egami and others 2023). Nothing is shrunk, so one may be negative, but their sums are right."""
        groups = self._groups([*self._combinations, *self._shared])
        sums, whole = self._sums(groups)
        volume = Grouping.of(groups.names, ["volume"]).codes
        volumes = {name: np.bincount(volume, sums[name]) for name in ("open_predicted", "undrawn_predicted")}
        left = design_based.unscored_share(volumes)[volume]
        return groups.names.assign(
            sentences=whole["sentences"].astype(int),
            predicted=sums["predicted"],
            outcome=sums["known"] + sums["open_predicted"] + left * sums["error"],
            labels=whole["labels"].astype(int),
            inclusion_probability=whole["inclusion_probability"] / whole["sentences"],
        )

    def _sums(self, groups: Groups) -> tuple[Columns, Columns]:
        """Each group's sums, and those of its denominator."""
        whole = rows_of(self._denominators.over(groups.denominators), groups.denominator)
        return self._totals.sums.over(groups.members), whole

    def _groups(self, columns: Sequence[str]) -> Groups:
        whole = Grouping.of(self._combinations, [name for name in columns if name not in self._shared])
        shared = Grouping.of(self._shared, [name for name in columns if name in self._shared])
        combination, group = self._totals.combination, self._totals.group
        codes, of_whole, of_shared = factorize(whole.codes[combination], shared.codes[group], len(shared.names))
        names = whole.names.iloc[of_whole].reset_index(drop=True)
        in_order = Grouping.of(names.join(shared.names.iloc[of_shared].reset_index(drop=True)), columns)
        members = Grouping(in_order.names, in_order.codes[codes]).members
        return Groups(in_order.names, members, whole.members, of_whole[np.argsort(in_order.codes)])
