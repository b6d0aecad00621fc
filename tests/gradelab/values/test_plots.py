import pandas as pd
import pytest
from matplotlib.figure import Figure

from gradelab.values.blobs import pack_bytes
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance
from gradelab.values.pictures import first_picture, unpack_picture
from tests.helpers.value_samples import after_crossing, crossed, drawn

X, Y = [1, 2, 3], [2.0, 4.0, 9.0]
NAMES = ["a", "b", "c"]


def test_a_check_reads_a_plot_as_data():
    figure = Figure()
    left, right = both = figure.subplots(1, 2)
    lines = left.plot(X, Y, label="loss")
    figure.colorbar(left.scatter(Y, X, c=X))
    left.set(title="Curve", xlabel="step", yscale="log", xlim=(0, 5))
    left.legend()
    bars = right.barh(NAMES, Y)
    plot = crossed(figure)
    assert (plot.title, plot.xlabel, plot.yscale, plot.xlim) == ("Curve", "step", "log", (0, 5))
    assert (plot.legend, plot.lines[0].label, list(plot.lines[0].y)) == (["loss"], "loss", Y)
    assert list(plot.points[0].x) == Y
    assert plot.axes[1].yticklabels == NAMES
    last = plot.axes[1].bars[-1]
    assert (last.position, last.height, last.horizontal, last.category) == (2, 9, True, "c")
    assert [len(crossed(each).axes) for each in (figure, both, lines, bars)] == [2, 2, 1, 1]
    for result in ({"result": (1, figure)}, both, lines):
        picture = first_picture(result)
        assert unpack_picture(pack_bytes(picture)) == picture
    for forged in (b"<svg>", picture[:16] + b"\xff" * 99, picture + bytes(1 << 21)):
        assert unpack_picture(pack_bytes(forged)) is None


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        (
            lambda a: a.plot(X, Y, X, X),
            lambda a: (a.plot(X[::-1], X[::-1], "r--"), a.plot(X, Y, "o-"), a.set_title("Mine")),
            lambda a: a.plot(Y, X, X, X),
        ),
        (
            lambda a: a.semilogy(X, Y),
            lambda a: (a.plot(X, Y), a.set_yscale("log")),
            lambda a: a.plot(X, Y),
        ),
        (
            lambda a: a.scatter(X, Y, c=X),
            lambda a: (a.plot(X[1:], Y[1:], "o"), a.scatter(X[0], Y[0])),
            lambda a: a.plot(X, Y),
        ),
        (
            lambda a: a.bar(NAMES, Y),
            lambda a: pd.Series(Y, NAMES)[::-1].plot.bar(ax=a),
            lambda a: a.bar(NAMES[::-1], Y),
        ),
        (
            lambda a: a.bar(NAMES, Y),
            lambda a: a.bar(X, Y, tick_label=["Kind A", "Kind B", "Kind C"]),
            lambda a: a.barh(NAMES, Y),
        ),
        (
            lambda a: a.bar(X, Y),
            lambda a: pd.Series(Y, X).plot.bar(ax=a),
            lambda a: a.bar([0, 1, 2], Y),
        ),
        (
            lambda a: a.hist(Y, 2),
            lambda a: a.bar([2, 5.5], [2, 1], 3.5, align="edge"),
            lambda a: a.hist(Y, 2, density=True),
        ),
        (lambda a: a.imshow([X, Y]), lambda a: a.pcolormesh([X, Y]), lambda a: a.imshow([Y, X])),
    ],
)
def test_data_and_scales_count_and_style_does_not(reference, right, wrong):
    expected = crossed(drawn(reference))
    assert after_crossing(drawn(right).figure, expected) is None
    assert after_crossing(drawn(wrong), expected) == "values"


def test_a_plot_whose_data_are_not_read_matches_nothing():
    pie = drawn(lambda a: a.pie(Y))
    assert after_crossing(pie, pie) is not None


def test_lines_are_read_however_they_were_drawn():
    axes = drawn(lambda a: a.errorbar(X, Y, X, capsize=2, label="mean"))
    axes.hlines(0.4, 1, 3, label="baseline")
    plot = crossed(axes)
    lines = {line.label: list(line.y) for line in plot.lines}
    assert (lines, plot.points) == ({"mean": Y, "baseline": [0.4, 0.4]}, [])


@pytest.mark.parametrize("frequency", ["D", "MS", "ME", "W", "h"])
def test_a_line_that_pandas_drew_over_dates_matches_matplotlibs(frequency):
    series = pd.Series([3.0, 1, 4, 2], pd.date_range("2024-01-01", periods=4, freq=frequency))
    plain = Figure().subplots()
    plain.plot(series.index, series.to_numpy())
    same, later = (
        crossed(series.shift(steps, freq=frequency).plot(ax=Figure().subplots()))
        for steps in (0, 30)
    )
    expected = crossed(plain)
    assert alike(same, expected, Tolerance())
    assert alike(expected, same, Tolerance())
    assert not alike(later, expected, Tolerance())
