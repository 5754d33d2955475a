"""The figures of the measurements."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from frus_threats.report.figures import BLUE, GREY, ORANGE, PALE, VERMILION
from frus_threats.report.periods import MONTHS, enough_sentences

STATE_COLOURS = {"calm": "#C6DBEF", "normal": PALE, "tense": ORANGE, "crisis": "#A63603"}
MOST_NAMED_VOLUMES = 14
ROW_INCHES = 1.5
# More replies than this are pooled into bins of equal count.
MOST_REPLIES_DRAWN, REPLY_BINS = 100, 20


def paint_series(figure: Figure, series: pd.DataFrame, regimes: pd.DataFrame, spans: pd.DataFrame) -> None:
    """Each construct's share with its regimes beneath, over the documents and volumes that all of it rests on."""
    by_construct = list(series.groupby("construct", sort=False))
    heights = [*[1, 0.13] * len(by_construct), 0.4, 0.2 + 0.08 * min(len(spans), MOST_NAMED_VOLUMES)]
    *rows, documents, volumes = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    months = pd.DateOffset(months=MONTHS[series["grain"].iloc[0]])
    for (construct, periods), share, states in zip(by_construct, rows[::2], rows[1::2], strict=True):
        _share(share, periods, months)
        share.set_ylabel(str(construct))
        _states(states, regimes[regimes["construct"] == construct])
    periods = by_construct[0][1]
    rows[0].set_title(_title(series), loc="left", size=8)
    _blocks(documents, periods["period"], periods["period"] + months, periods["documents"], color=GREY)
    documents.set_ylabel("documents", size=7)
    _volumes(volumes, spans)
    _dates(volumes)
    volumes.set_xlim(periods["period"].min(), periods["period"].max() + months)
    named = set(regimes["state_name"])
    key = [
        Line2D([], [], color=BLUE, marker="o", label="corrected, 95% interval"),
        Line2D([], [], color=BLUE, marker="o", markerfacecolor="white", label="borrowed"),
        Line2D([], [], color=GREY, marker="o", markerfacecolor="white", linestyle=":", label="uncorrected"),
        Line2D([], [], color=GREY, marker="+", linestyle="", label="few sentences"),
        *(Patch(color=colour, label=name) for name, colour in STATE_COLOURS.items() if name in named),
    ]
    figure.legend(handles=key, loc="outside upper center", ncols=min(len(key), 5), columnspacing=1, handlelength=1.5)


def paint_exchanges(figure: Figure, turns: pd.DataFrame) -> None:
    """What two sides said in each document, and the replies against what was said before them."""
    grid: dict[str, Axes] = figure.subplot_mosaic([["issued", "pairs"], ["threat", "pairs"]], width_ratios=[1.7, 1])
    grid["issued"].sharex(grid["threat"])
    channel = "letters" if turns["channel"].iloc[0] == "letter" else "turns in talks"
    for (side, own), colour, marker in zip(turns.groupby("sender_country"), (BLUE, VERMILION), "o^", strict=False):
        style: dict[str, Any] = {"color": colour, "marker": marker, "alpha": 0.65, "linewidths": 0}
        documents = _pooled(own, [own["date"], own["volume"], own["document"]]).reset_index()
        for construct in ("issued", "threat"):
            grid[construct].scatter(documents["date"], documents[construct], _areas(documents), **style)
        replies = own.dropna(subset="issued_before")
        if len(replies) > MOST_REPLIES_DRAWN:
            replies = _pooled(replies, [pd.qcut(replies["issued_before"].rank(method="first"), REPLY_BINS)])
        grid["pairs"].scatter(replies["issued_before"], replies["threat"], _areas(replies), **style)
        grid["pairs"].scatter([], [], 25, label=f"{side}: {channel}", **style)
    for name, label in (("issued", "threats issued"), ("threat", "threats perceived"), ("pairs", "perceived in reply")):
        grid[name].set_ylabel(label)
        grid[name].yaxis.set_major_formatter(_percent)
    grid["issued"].tick_params(labelbottom=False)
    _dates(grid["threat"])
    grid["pairs"].set_xlabel("issued just before")
    grid["pairs"].xaxis.set_major_formatter(_percent)
    figure.legend(loc="outside upper center", ncols=2)


def _pooled(turns: pd.DataFrame, by: list[pd.Series]) -> pd.DataFrame:
    sentences = turns["sentences"].groupby(by).sum()
    totals = turns[["issued", "threat", "issued_before"]].mul(turns["sentences"], axis=0).groupby(by).sum()
    return totals.div(sentences, axis=0).assign(sentences=sentences)


def _areas(marks: pd.DataFrame) -> pd.Series:
    return 5 + 60 * marks["sentences"] / marks["sentences"].max()


def _title(series: pd.DataFrame) -> str:
    """A saved figure travels without its caption."""
    coders = set(series.loc[series["low"].notna(), "labelled_by"].dropna())
    whose = "; corrections use model-labelled sentences" if coders - {"person"} else ""
    return "{collection}, share of sentences by {grain}: {model_id}".format(**series.iloc[0]) + whose


def _share(axes: Axes, periods: pd.DataFrame, length: pd.DateOffset) -> None:
    starts, ends = periods["period"], periods["period"] + length
    middle, estimate = (starts + (ends - starts) / 2).to_numpy(), periods["estimate"].to_numpy()
    corrected, has_interval = (periods["method"] == "corrected").to_numpy(), periods["low"].notna().to_numpy()
    # The line breaks at every period with no documents.
    gaps = np.flatnonzero(starts.to_numpy()[1:] != ends.to_numpy()[:-1]) + 1
    axes.plot(np.insert(middle, gaps, middle[gaps]), np.insert(estimate, gaps, np.nan), ":", color=GREY, linewidth=0.8)
    thin = (periods["sentences"] < enough_sentences(periods["sentences"])).to_numpy()
    axes.vlines(middle, periods["low"], periods["high"], color=BLUE, alpha=np.where(thin, 0.3, 1))
    for colour, method in ((BLUE, has_interval & ~corrected), (GREY, ~has_interval)):
        for which, mark in ((method & ~thin, "o"), (method & thin, "+")):
            axes.plot(middle[which], estimate[which], mark, color=colour, markerfacecolor="white")
    axes.plot(middle[corrected], estimate[corrected], "o", color=BLUE)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(_percent)


def _states(axes: Axes, regimes: pd.DataFrame) -> None:
    for name, weeks in regimes.groupby("state_name"):
        ends = weeks["period"] + pd.Timedelta(days=7)
        _blocks(axes, weeks["period"], ends, np.ones(len(weeks)), color=STATE_COLOURS[str(name)])
    axes.set_ylim(0, 1)
    axes.set_axis_off()
    axes.text(-0.01, 0.5, "regime", ha="right", va="center", size=7, color=GREY, transform=axes.transAxes)


def _blocks(axes: Axes, starts: pd.Series, ends: pd.Series, heights: ArrayLike, color: str) -> None:
    """Bars as one outline, since thousands of separate ones take seconds to draw."""
    edges = np.column_stack([starts, ends]).ravel()
    axes.stairs(np.column_stack([heights, np.zeros(len(starts))]).ravel()[:-1], date2num(edges), fill=True, color=color)


def _volumes(axes: Axes, spans: pd.DataFrame) -> None:
    rows = np.arange(len(spans))
    named = len(spans) <= MOST_NAMED_VOLUMES
    axes.hlines(rows, spans["first_date"], spans["last_date"], color=GREY, linewidth=3 if named else 0.5)
    axes.set_ylim(len(spans) - 0.4, -0.6)
    if named:
        axes.set_yticks(rows, spans["volume"].str.removeprefix("frus"), size=6.5)
    else:
        axes.set(yticks=[], ylabel=f"{len(spans)} volumes")


def _percent(share: float, _: float) -> str:
    return f"{100 * share:g}%"


def _dates(axes: Axes) -> None:
    locator = AutoDateLocator(minticks=3, maxticks=10)
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator, show_offset=False))
