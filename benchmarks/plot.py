"""Delay against groups, as SVG."""

import math

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 640, 340, 56, 170, 36, 48


def delay_plot(results: dict[str, dict]) -> str:
    ours = sorted((int(name), each) for name, each in results.items() if name.isdigit())
    peers = {"WhisperLive": results["WhisperLive"]["delay_p95_s"]}
    top = math.ceil(max([*peers.values(), *(each["delay_p95_s"] for _, each in ours)]))

    def x(groups: float) -> float:
        return round(LEFT + groups / ours[-1][0] * (WIDTH - LEFT - RIGHT), 1)

    def y(seconds: float) -> float:
        return round(HEIGHT - BOTTOM - seconds / top * (HEIGHT - TOP - BOTTOM), 1)

    def label(at_x: float, at_y: float, text: object, style: str = "") -> str:
        return f'<text x="{at_x}" y="{at_y}" {style}>{text}</text>'

    middle = 'text-anchor="middle"'
    parts = [label(LEFT - 40, 20, "Seconds from a turn's last word to the screen")]
    parts.append(label(x(ours[-1][0] / 2), HEIGHT - 8, "Groups of three", middle))
    for seconds in range(0, top + 1, math.ceil(top / 8)):
        parts.append(f'<path d="M{LEFT} {y(seconds)}H{WIDTH - RIGHT}" stroke="#e3e3e3"/>')
        parts.append(label(LEFT - 8, y(seconds) + 4, seconds, 'text-anchor="end"'))
    parts += [label(x(groups), HEIGHT - BOTTOM + 18, groups, middle) for groups, _ in ours]
    for name, delay in peers.items():
        parts.append(f'<circle cx="{x(1)}" cy="{y(delay)}" r="5" fill="#b4532a"/>')
        parts.append(label(x(1) + 10, y(delay) + 4, f"{name}, 95th percentile", 'fill="#b4532a"'))
    for key, name, dash, drop in (
        ("delay_p95_s", "95th percentile", "", 0),
        ("delay_p50_s", "median", "5 4", 12),
    ):
        points = " ".join(f"{x(groups)},{y(each[key])}" for groups, each in ours)
        style = f'fill="none" stroke="#1f6f5c" stroke-width="2.5" stroke-dasharray="{dash}"'
        parts.append(f'<polyline points="{points}" {style}/>')
        end = y(ours[-1][1][key]) + drop
        parts.append(label(WIDTH - RIGHT + 8, end, f"talktree, {name}", 'fill="#1f6f5c"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
