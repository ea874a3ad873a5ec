// What the colours and marks mean.

import { healthWord, quantityText } from "./amounts.js";
import { amountColor, cssColor, kindColor } from "./colors.js";
import { byId, element, freshContext } from "./dom.js";
import { paintMark } from "./painting.js";

/** @param {string} background */
function swatch(background, className = "swatch") {
  const made = element("span", { className });
  made.style.background = background;
  return made;
}

/** @param {View} view */
export function showLegend(view) {
  const [[low, high], { board, cells }] = [view.colorRange, view];
  const stops = Array.from({ length: 13 }, (_, nth) => cssColor(amountColor(view, low + ((high - low) * nth) / 12)));
  const [from, to] = [low, high].map((end) => quantityText(view, BigInt(Math.round(end))));
  const ramp = swatch(`linear-gradient(to right, ${stops})`, "ramp");
  const entries = [element("li", { className: "wide" }, `${view.colorWords[0]}: ${from}`, ramp, to)];
  /** @type {(isShown: boolean, sign: Node | string, text: string) => void} */
  const add = (isShown, sign, text) => void (isShown && entries.push(element("li", {}, sign, text)));
  add(cells.kinds.includes("#"), swatch(cssColor(kindColor("#"))), "wall");
  add(cells.kinds.includes("/"), swatch(cssColor(kindColor("/"))), view.colorWords[1]);
  add(view.route !== null, swatch("var(--route)", "stripe"), "route");
  add(board.links.length > 0, "┈ ", "link");
  add(board.farLinks.length > 0, swatch("var(--accent)"), "link to another map");
  add(board.exits.length > 0, "› ", "the only ways out");
  add(board.fences.length > 0, swatch("var(--ink)", "stripe"), "fence");
  add(
    cells.needs.length > 0 && cells.heights.length === 0 && !board.graph,
    "",
    `In a room: its value, and below that ${view.isRange ? "the most health there" : "its need"}.`,
  );
  const icons = board.legend.map(() => element("canvas", { className: "icon" }));
  for (const [nth, [name]] of board.legend.entries()) add(true, icons[nth], name);
  add(
    cells.needs.length > 0 && !view.isRange && view.route !== null,
    "",
    `What is faded needs more than the starting ${healthWord(view)}.`,
  );
  byId("legend").replaceChildren(...entries);
  for (const [nth, [, mark]] of board.legend.entries()) paintMark(freshContext(icons[nth]), mark, [11, 11], 7.5);
}
