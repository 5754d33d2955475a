"""A hidden Markov model of over-dispersed counts, on hmmlearn's EM and forward-backward algorithms."""

from typing import Any

import numpy as np
from hmmlearn.base import BaseHMM
from scipy.optimize import minimize
from scipy.special import betaln, digamma, expit, logit, softmax

MAX_STATES = 4
# Ten imagined weeks in each state, one of which ends it. They keep every move possible, and a state from flickering.
PRIOR_STAYS, PRIOR_MOVES = 9.0, 1.0
# After a longer gap the chain starts afresh, so that a stray date centuries off costs nothing.
LONGEST_GAP = 52
LOGIT_BOUNDS = (-10.0, 4.0)


class CountHMM(BaseHMM):
    """Each row is a week: flagged sentences, all sentences, and the chance that two sentences share a document.

    Given the state, the count is beta-binomial. Any two sentences of a week are correlated, and two of one document
    more so. A week made of one long memo therefore says little more than a week made of one short memo.
    """

    def __init__(self, shares: np.ndarray) -> None:
        states = len(shares)
        prior = np.full((states, states), PRIOR_MOVES / max(states - 1, 1))
        np.fill_diagonal(prior, PRIOR_STAYS)
        super().__init__(states, transmat_prior=1 + prior, n_iter=200, tol=0.005, params="t", init_params="")
        self.startprob_ = np.full(states, 1 / states)
        self.transmat_ = prior / prior.sum(axis=1, keepdims=True)
        # Each state's share, then the two correlations.
        self.logits_ = np.clip(logit([*shares, 0.005, 0.05]), *LOGIT_BOUNDS)

    @property
    def shares(self) -> np.ndarray:
        return expit(self.logits_[:-2])

    @property
    def correlations(self) -> np.ndarray:
        """Within a week, and within a document."""
        return expit(self.logits_[-2:])

    def smooth(self, weeks: np.ndarray, counts: np.ndarray) -> np.ndarray:
        chain, lengths, rows = _chain(weeks, counts)
        return self.predict_proba(chain, lengths)[rows]

    def filter(self, weeks: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each week's state probabilities from earlier weeks alone, and from those and the week itself."""
        chain, lengths, rows = _chain(weeks, counts)
        before, after = [], []
        for run in np.split(chain, np.cumsum(lengths)[:-1]):
            filtered = softmax(self._fit_log(run)[3], axis=1)
            before.append(np.vstack([self.startprob_, filtered[:-1] @ self.transmat_]))
            after.append(filtered)
        return np.vstack(before)[rows], np.vstack(after)[rows]

    def bic(self, weeks: np.ndarray, counts: np.ndarray) -> float:
        parameters = self.n_components**2 + 2
        return -2 * self.score(*_chain(weeks, counts)[:2]) + parameters * np.log(len(weeks))

    def put_in_order(self) -> None:
        order = np.argsort(self.shares, kind="stable")
        self.logits_[:-2] = self.logits_[order]
        self.transmat_ = self.transmat_[np.ix_(order, order)]

    def _init(self, X: np.ndarray, lengths: Any = None) -> None:
        self._check_and_set_n_features(X)

    def _compute_log_likelihood(self, X: np.ndarray) -> np.ndarray:
        # Without the binomial coefficient, which no state or fit changes. An empty week gives 0 in every state.
        flagged, sentences, same_document = X.T[:, :, None]
        yes, no, _ = _shapes(self.logits_, same_document)
        return betaln(flagged + yes, sentences - flagged + no) - betaln(yes, no)

    def _initialize_sufficient_statistics(self) -> dict[str, Any]:
        return {**super()._initialize_sufficient_statistics(), "counts": [], "posteriors": []}

    def _accumulate_sufficient_statistics(
        self, stats: dict[str, Any], X: np.ndarray, lattice: np.ndarray, posteriors: np.ndarray, *lattices: np.ndarray
    ) -> None:
        super()._accumulate_sufficient_statistics(stats, X, lattice, posteriors, *lattices)
        stats["counts"].append(X[X[:, 1] > 0])
        stats["posteriors"].append(posteriors[X[:, 1] > 0])

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        super()._do_mstep(stats)
        self.logits_ = minimize(
            _loss,
            self.logits_,
            args=(np.vstack(stats["counts"]), np.vstack(stats["posteriors"])),
            jac=True,
            method="L-BFGS-B",
            bounds=[LOGIT_BOUNDS] * len(self.logits_),
            options={"ftol": 1e-7},
        ).x

    def _compute_lower_bound(self, curr_logprob: float) -> float:
        # With a prior, it is the posterior that EM climbs.
        return curr_logprob + float(np.sum((self.transmat_prior - 1) * np.log(self.transmat_)))


def fit_each_size(weeks: np.ndarray, counts: np.ndarray) -> dict[CountHMM, float]:
    """Fits of 1, 2, … states with their BIC, until one more state no longer lowers it.

    `weeks` are rising whole numbers, one for each row of `counts`. Nothing is random: each size starts from the
    last one's fit with one of its states split in two, and the best of these starts is kept.
    """
    chain, lengths, _ = _chain(weeks, counts)
    fits: dict[CountHMM, float] = {}
    starts = [np.array([counts[:, 0].sum() / counts[:, 1].sum()])]
    for states in range(1, MAX_STATES + 1):
        tried = {model: model.fit(chain, lengths).bic(weeks, counts) for model in map(CountHMM, starts)}
        model = min(tried, key=tried.__getitem__)
        model.put_in_order()
        fits[model] = tried[model]
        if best(fits) is not model:
            break
        logits = logit(model.shares)
        starts = [
            expit([*np.delete(logits, state), logits[state] - 0.3, logits[state] + 0.5]) for state in range(states)
        ]
    return fits


def best(fits: dict[CountHMM, float]) -> CountHMM:
    return min(fits, key=fits.__getitem__)


def _chain(weeks: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The counts with empty weeks put in, the lengths of its unbroken runs, and where the given weeks went."""
    steps = np.diff(weeks)
    breaks = steps > LONGEST_GAP
    rows = np.concatenate([[0], np.cumsum(np.where(breaks, 1, steps))])
    chain = np.zeros((rows[-1] + 1, 3))
    chain[rows] = counts
    return chain, np.diff([0, *rows[1:][breaks], len(chain)]), rows


def _shapes(logits: np.ndarray, same_document: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The beta distribution's two parameters for each week and state, and each week's mean correlation."""
    shares, (week, document) = expit(logits[:-2]), expit(logits[-2:])
    correlation = week + (1 - week) * document * same_document
    precision = 1 / correlation - 1
    return shares * precision, (1 - shares) * precision, correlation


def _loss(logits: np.ndarray, counts: np.ndarray, posteriors: np.ndarray) -> tuple[float, np.ndarray]:
    """What the M step lowers, with its gradient."""
    flagged, sentences, same_document = counts.T[:, :, None]
    shares, (week, document) = expit(logits[:-2]), expit(logits[-2:])
    yes, no, correlation = _shapes(logits, same_document)
    likelihood = betaln(flagged + yes, sentences - flagged + no) - betaln(yes, no)
    precision = 1 / correlation - 1
    common = digamma(precision) - digamma(sentences + precision)
    by_yes = posteriors * (digamma(flagged + yes) - digamma(yes) + common)
    by_no = posteriors * (digamma(sentences - flagged + no) - digamma(no) + common)
    by_correlation = -(by_yes * shares + by_no * (1 - shares)) / correlation**2
    gradient = [
        *((by_yes - by_no) * precision).sum(axis=0) * shares * (1 - shares),
        (by_correlation * (1 - document * same_document)).sum() * week * (1 - week),
        (by_correlation * same_document).sum() * (1 - week) * document * (1 - document),
    ]
    return -float(np.sum(posteriors * likelihood)), -np.array(gradient)
