"""Perplexity against order, as an SVG picture."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ngram_lsp.files import Output
from ngram_lsp.lm.options import SMOOTHINGS
from ngram_lsp.toolkit.comparison import Result

_WIDTH, _HEIGHT = 760, 460
_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 530, 50, 400
# The Okabe-Ito colours, which colour-blind readers can tell apart; each serves twice, once dashed.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00")
_OPENING = (
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
    'font-family="sans-serif" font-size="13"><title>Held-out perplexity by order</title>'
)


def _is_plot(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


PLOT_FILE = Output("a plot", _is_plot)


def plot(results: Sequence[Result]) -> str:
    """The vertical scale is logarithmic. Infinite perplexities are left out."""
    finite = [each.totals.perplexity for each in results if math.isfinite(each.totals.perplexity)]
    ticks = _ticks(min(finite, default=1), max(finite, default=1))
    orders = max(result.order for result in results)

    def x(order: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (order - 0.5) / orders, 1)

    def y(perplexity: float) -> float:
        share = math.log(perplexity / ticks[0]) / math.log(ticks[-1] / ticks[0])
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)

    def elements() -> Iterator[str]:
        yield f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>'
        yield _text(_LEFT, _TOP - 22, "Held-out perplexity (lower is better)")
        yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 42, "order", "middle")
        for tick in ticks:
            yield f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>'
            yield _text(_LEFT - 8, y(tick) + 4, f"{tick:,}", "end")
        for order in range(1, orders + 1):
            yield _text(x(order), _BOTTOM + 20, str(order), "middle")
        for row, (smoothing, line) in enumerate(groupby(results, lambda each: each.smoothing)):
            values = {each.order: each.totals.perplexity for each in line}
            points = [(x(n), y(value)) for n, value in values.items() if math.isfinite(value)]
            place = SMOOTHINGS.index(smoothing)
            colour = _COLOURS[place % len(_COLOURS)]
            dashes = "6 4" if place < len(_COLOURS) else "none"
            stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            yield f'<polyline points="{" ".join(f"{a},{b}" for a, b in points)}" {stroke}/>'
            yield from (f'<circle cx="{a}" cy="{b}" r="3" fill="{colour}"/>' for a, b in points)
            height = _TOP + 24 * row
            yield f'<path d="M{_RIGHT + 16} {height}h30" {stroke}/>'
            remark = " (a score)" if smoothing == "backoff" else "" if points else " (infinite)"
            yield _text(_RIGHT + 54, height + 4, smoothing + remark)

    return "\n".join([_OPENING, *elements(), "</svg>\n"])


def _ticks(lowest: float, highest: float) -> list[int]:
    """Round numbers, at least two, that span the values."""
    steps = (1, 2, 5) if highest < 1000 * lowest else (1,)
    scale = [step * 10**power for power in range(310) for step in steps]
    first = max(sum(tick <= lowest for tick in scale) - 1, 0)
    return scale[first : max(sum(tick < highest for tick in scale), first + 1) + 1]


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'
