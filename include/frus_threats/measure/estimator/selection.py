"""A pooled set of sentences, and its estimates by any of its columns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator import design_based, uncertainty
from frus_threats.measure.estimator.shares import Shares
from frus_threats.measure.estimator.terms import indicators
from frus_threats.measure.estimator.totals import Totals

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

DOCUMENT = ["volume", "document"]
TOO_FEW = "the construct has too few random labels"


class Grouping(NamedTuple):
    # One row for each group, sorted.
    names: pd.DataFrame
    # Groups by rows: 1 where the row is in the group.
    members: sparse.csr_array

    @classmethod
    def of(cls, rows: pd.DataFrame, columns: Sequence[str]) -> Grouping:
        columns = list(dict.fromkeys(columns))
        codes = rows.groupby(columns, dropna=False).ngroup().to_numpy(int) if columns else np.zeros(len(rows), int)
        first = np.unique(codes, return_index=True)[1]
        return cls(rows[columns].iloc[first].reset_index(drop=True), indicators(codes, len(first)).T.tocsr())

    def add_up(self, sums: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(self.members @ sums.to_numpy(float), columns=sums.columns)

    def matching(self, names: pd.DataFrame) -> Grouping:
        """For each row of `names`, which has these columns and perhaps more, the group that holds it."""
        both = Grouping.of(pd.concat([self.names, names[self.names.columns]]), list(self.names.columns))
        return Grouping(names, (both.members[:, len(self.names) :].T @ self.members).tocsr())


class Selection:
    def __init__(self, estimator: Estimator, totals: Totals, whole: Selection | None = None) -> None:
        """With weights, `whole` is the same sentences without them: the denominator."""
        self.estimator, self.totals, self._whole = estimator, totals, whole or self
        self._documents: Grouping = whole._documents if whole else Grouping.of(totals.groups, DOCUMENT)
        # Units by documents.
        self._in_document = self._documents.members.T.tocsr()
        if whole:
            every = Grouping(self._documents.names, sparse.eye_array(len(self._documents.names), format="csr"))
            self._in_document = every.matching(totals.groups).members

    def by(
        self,
        columns: Sequence[str],
        documents_as_sample: bool = False,
        errors_by: Sequence[str] | None = None,
        holding: Sequence[str] = (),
    ) -> Shares:
        """The share in each group. `errors_by` names the columns whose groups are to be compared, if any are,
        and `holding` those that they are to be compared within."""
        groups, denominators = self._groupings(columns)
        compared = Grouping.of(groups.names, columns if errors_by is None else errors_by).members
        spread = uncertainty.GROUP_SPREAD if errors_by is None else uncertainty.COMPARED_SPREAD
        strata = Grouping.of(groups.names, holding).members if holding else None
        return self._shares(groups, denominators, compared, documents_as_sample, spread, strata)

    def by_period(self, grains: Sequence[str], columns: Sequence[str] = ()) -> Shares:
        """What `by` gives for each of the columns `grains` in turn, at once. The groups are `grain`, `period` and
        `columns`, and a null period has no row."""
        names, members, denominators = [], [], []
        for grain in grains:
            groups, whole = self._groupings([grain, *columns])
            dated = groups.names[grain].notna().to_numpy()
            names.append(groups.names[dated].rename(columns={grain: "period"}).assign(grain=grain))
            members.append(groups.members[dated])
            denominators.append(whole.members[dated])
        every = pd.concat(names, ignore_index=True)
        groups, whole = (Grouping(every, sparse.vstack(each, format="csr")) for each in (members, denominators))
        return self._shares(groups, whole, sparse.eye_array(len(every), format="csr"), False, uncertainty.GROUP_SPREAD)

    def _shares(
        self,
        groups: Grouping,
        denominators: Grouping,
        compared: sparse.csr_array,
        documents_as_sample: bool,
        spread: float,
        strata: sparse.csr_array | None = None,
    ) -> Shares:
        sums, whole = groups.add_up(self.totals.sums), denominators.add_up(self._whole.totals.sums)
        reason = design_based.why_too_few(whole)
        labels, people = whole["labels"], whole["by_people"]
        table = pd.DataFrame(
            {
                "sentences": whole["sentences"].astype(int),
                "documents": np.diff((denominators.members @ self._whole._in_document).indptr),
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
        ).join(design_based.estimates(sums, whole).where(reason.isna() & self.estimator.can_correct, axis=0))
        if not self.estimator.can_correct:
            return Shares(groups.names, table.assign(method="uncorrected", reason=TOO_FEW), sums["predicted"], None)

        counts = uncertainty.counts(
            self.estimator, self.totals, groups.members, compared, sums, self._in_document, spread, strata
        )
        if documents_as_sample:
            expected = groups.members @ sparse.diags_array(self.totals.sums["expected"].to_numpy()) @ self._in_document
            sizes = sparse.diags_array(self._whole.totals.sums["sentences"].to_numpy()) @ self._whole._in_document
            counts = uncertainty.with_sampled_documents(counts, expected, denominators.members @ sizes, compared)
        return Shares(groups.names, table, counts.mean, counts)

    def outcomes(self) -> pd.DataFrame:
        """A design-based count for each document and group: its predictions, plus its labels' errors over their chance
        of being drawn (Egami and others 2023). Nothing is shrunk, so one may be negative, but their sums are right."""
        groups, denominators = self._groupings(list(self.totals.groups.columns))
        sums, whole = groups.add_up(self.totals.sums), denominators.add_up(self._whole.totals.sums)
        volumes = Grouping.of(groups.names, ["volume"])
        left = volumes.members.T @ design_based.unscored_share(volumes.add_up(sums)).to_numpy()
        return groups.names.assign(
            sentences=whole["sentences"].astype(int),
            predicted=sums["predicted"],
            outcome=sums["known"] + sums["open_predicted"] + left * sums["error"],
            labels=whole["labels"].astype(int),
            inclusion_probability=whole["inclusion_probability"] / denominators.members.sum(axis=1),
        )

    def _groupings(self, columns: Sequence[str]) -> tuple[Grouping, Grouping]:
        """The units of each group, and those of its denominator."""
        groups, rows = Grouping.of(self.totals.groups, columns), self._whole.totals.groups
        if self._whole is self:
            return groups, groups
        return groups, Grouping.of(rows, [name for name in columns if name in rows]).matching(groups.names)
