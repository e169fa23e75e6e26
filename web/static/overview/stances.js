/** A debate's score so far, small enough for a tile. The round's own screen has the full chart. */

/** @import { DebateView } from "../kit/protocol.js" */
import { sideName } from "../debate/labels.js";
import { isVeiled } from "../debate/reading.js";
import { svg } from "../kit/dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN, LIMIT] = [270, 92, 26, 9, 5];

/** @param {DebateView} debate */
export function stanceLine({ speeches, sides }) {
  const y = (/** @type {number} */ stance) => HEIGHT / 2 - (stance / LIMIT) * (HEIGHT / 2 - MARGIN);
  const step = (WIDTH - LEFT - MARGIN) / Math.max(1, speeches.length);
  const points = (isVeiled() ? [] : speeches).flatMap(({ stances, side }, index) =>
    "overall" in stances ? [{ cx: LEFT + (index + 1) * step, cy: y(stances.overall), side }] : [],
  );
  const speaking = speeches.findIndex((speech) => speech.status === "speaking");
  /** @type {(side: "gov" | "opp", stance: number, label: string) => SVGElement[]} */
  const half = (side, stance, label) => [
    svg("rect", {
      class: side,
      x: LEFT,
      y: Math.min(y(0), y(stance)),
      width: WIDTH - LEFT,
      height: y(0) - y(LIMIT),
    }),
    svg("text", { x: LEFT - 6, y: y(stance * 0.85), class: "tick" }, label),
    svg("text", { x: LEFT + 6, y: y(stance * 0.72), class: side }, sideName(sides, side)),
  ];
  const band = {
    x: LEFT + speaking * step,
    y: y(LIMIT),
    width: step,
    height: y(-LIMIT) - y(LIMIT),
  };
  return svg(
    "svg",
    { class: "stance-line", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true },
    half("gov", LIMIT, "+5"),
    half("opp", -LIMIT, "−5"),
    svg("text", { x: LEFT - 6, y: y(0), class: "tick" }, "0"),
    speaking >= 0 && svg("rect", { class: "speaking", ...band }),
    svg("path", { class: "level", d: `M${LEFT} ${y(0)}H${WIDTH}` }),
    svg("path", { d: `M${LEFT} ${y(0)}${points.map(({ cx, cy }) => `L${cx} ${cy}`).join("")}` }),
    points.map(({ cx, cy, side }) => svg("circle", { class: side, cx, cy, r: 4 })),
  );
}
