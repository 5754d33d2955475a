"""A pooled set of sentences, and its estimates by any of its columns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator import design_based, uncertainty
from frus_threats.measure.estimator.cells import Cells
from frus_threats.measure.estimator.grouping import Grouping, Groups, add_up, factorize
from frus_threats.measure.estimator.scored import Scored
from frus_threats.measure.estimator.shares import Shares
from frus_threats.measure.estimator.terms import indicators
from frus_threats.measure.estimator.totals import denominators, total

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

TOO_FEW = "the construct has too few random labels"


class Selection:
    def __init__(self, estimator: Estimator, scored: Scored, pooled: Cells) -> None:
        self.estimator, self.is_empty = estimator, not len(pooled.unit)
        self._totals, self._denominators = total(estimator, scored.units, pooled), denominators(estimator, scored)
        # The columns of each unit, and those of each of the weights' groups. Then each part's row of both.
        self._units, self._shared = scored.chosen.groups, pooled.groups
        self._unit, self._share = pooled.unit, pooled.group
        self._document, self._documents = scored.chosen.document, len(scored.chosen.documents)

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
        sizes = groups.denominators @ indicators(self._document, self._documents, self._denominators["sentences"])
        reason = design_based.why_too_few(whole)
        labels, people = whole["labels"], whole["by_people"]
        table = pd.DataFrame(
            {
                "sentences": whole["sentences"].astype(int),
                "documents": np.diff(sizes.indptr)[groups.denominator],
                "labels": labels.astype(int),
                "positives": sums["positives"].astype(int),
                "labelled_by": pd.Series("both", sums.index, "str").case_when(
                    [(labels == 0, None), (people == 0, "model"), (people == labels, "person")]
                ),
                "method": pd.Series(np.where(reason.isna(), "corrected", "borrowed"), dtype="str"),
                "reason": reason,
                "mean_probability": (sums["predicted"] / whole["sentences"]).clip(0, 1),
                "frame_share": (whole["framed"] / whole["sentences"]).clip(0, 1),
            }
        )
        enough = reason.isna() & self.estimator.can_correct
        table = table.join(design_based.estimates(sums[enough], whole[enough]))
        if not self.estimator.can_correct:
            return Shares(groups.names, table.assign(method="uncorrected", reason=TOO_FEW), sums["predicted"], None)

        # Though labels settle all of a pair's likely sentences, one that nobody has read may yet be about it.
        sums["open"] = sums["open"].clip(lower=whole["unread"].clip(upper=1))
        totals, in_document = self._totals, indicators(self._document[self._unit], self._documents)
        counts = uncertainty.counts(self.estimator, totals, groups.members, compared, sums, in_document, spread, strata)
        if documents_as_sample:
            expected = groups.members @ sparse.diags_array(totals.sums["expected"]) @ in_document
            counts = uncertainty.with_sampled_documents(counts, expected, sizes[groups.denominator], compared)
        return Shares(groups.names, table, counts.mean, counts)

    def outcomes(self) -> pd.DataFrame:
        """A design-based count for each document and group: its predictions, plus its labels' errors over their chance
        of being drawn (Egami and others 2023). Nothing is shrunk, so one may be negative, but their sums are right."""
        groups = self._groups([*self._units, *self._shared])
        sums, whole = self._sums(groups)
        volumes = sums[["open_predicted", "undrawn_predicted"]].groupby(groups.names["volume"]).transform("sum")
        units = np.diff(groups.denominators.indptr)[groups.denominator]
        return groups.names.assign(
            sentences=whole["sentences"].astype(int),
            predicted=sums["predicted"],
            outcome=sums["known"] + sums["open_predicted"] + design_based.unscored_share(volumes) * sums["error"],
            labels=whole["labels"].astype(int),
            inclusion_probability=whole["inclusion_probability"] / units,
        )

    def _sums(self, groups: Groups) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each group's sums, and those of its denominator."""
        whole = add_up(groups.denominators, self._denominators).iloc[groups.denominator]
        return add_up(groups.members, self._totals.sums), whole.reset_index(drop=True)

    def _groups(self, columns: Sequence[str]) -> Groups:
        whole = Grouping.of(self._units, [name for name in columns if name not in self._shared])
        shared = Grouping.of(self._shared, [name for name in columns if name in self._shared])
        codes, of_whole, of_shared = factorize(whole.codes[self._unit], shared.codes[self._share], len(shared.names))
        names = whole.names.iloc[of_whole].reset_index(drop=True)
        in_order = Grouping.of(names.join(shared.names.iloc[of_shared].reset_index(drop=True)), columns)
        members = Grouping(in_order.names, in_order.codes[codes]).members
        return Groups(in_order.names, members, whole.members, of_whole[np.argsort(in_order.codes)])
