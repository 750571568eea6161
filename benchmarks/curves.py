"""A small line chart as SVG, for the docs."""

from collections.abc import Mapping
from typing import Any

_COLOURS = ("#1f5fa8", "#a8551f")
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 440, 30, 250


def draw_curves(curves: Mapping[str, Mapping[Any, float]], across: str, upward: str) -> str:
    lines = {name: sorted((int(x), y) for x, y in curve.items()) for name, curve in curves.items()}
    xs, ys = zip(*(point for line in lines.values() for point in line), strict=True)
    lowest, highest = int(min(ys)) // 5 * 5, int(max(ys)) // 5 * 5 + 5

    def place(x: float, y: float) -> tuple[int, int]:
        height = (y - lowest) / (highest - lowest)
        return round(_LEFT + (_RIGHT - _LEFT) * x / max(xs)), round(_BOTTOM - (_BOTTOM - _TOP) * height)

    parts = [f'<text x="10" y="16">{upward}</text>', f'<text x="{_RIGHT + 25}" y="{_BOTTOM + 18}">{across}</text>']
    for value in range(lowest, highest + 1, 5):
        y = place(0, value)[1]
        parts.append(f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#ddd"/><text x="20" y="{y + 4}">{value}</text>')
    parts += [f'<text x="{place(x, 0)[0]}" y="{_BOTTOM + 18}" text-anchor="middle">{x}</text>' for x in sorted(set(xs))]
    for (name, line), colour in zip(sorted(lines.items()), _COLOURS, strict=False):
        points = [place(*point) for point in line]
        path = " ".join(f"{x},{y}" for x, y in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points]
        parts.append(f'<text x="{points[-1][0] + 8}" y="{points[-1][1] + 4}" fill="{colour}">{name}</text>')
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 520 280" width="520" font-family="sans-serif">'
    background = '<rect width="520" height="280" fill="#fff"/>'
    return "\n".join([frame, background, '<g font-size="12">', *parts, "</g></svg>\n"])
