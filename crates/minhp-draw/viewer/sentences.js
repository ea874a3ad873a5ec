// What the page says about rooms and walks.

import { amountText, healthWord, quantityText } from "./amounts.js";
import { bestWayOn } from "./walks.js";

/**
 * @param {View} view
 * @param {number} cell
 */
export function placeText({ board: { graph, cols, span, maps } }, cell) {
  if (graph) return `node ${graph.names[cell]}`;
  const [row, col] = [Math.floor(cell / cols) * span[0], (cell % cols) * span[1]];
  const map = maps.find(({ at, size }) => [row, col].every((it, axis) => it >= at[axis] && it < at[axis] + size[axis]));
  const within = `row ${row - (map?.at[0] ?? 0)}, column ${col - (map?.at[1] ?? 0)}`;
  return map && maps.length > 1 ? `${map.name}, ${within}` : within;
}

/**
 * The cell of a place that is typed as the command takes it; null if there is none.
 * @param {View} view
 * @param {string} text
 */
export function findPlace({ board: { graph, rows, cols, span, maps } }, text) {
  if (graph) return graph.names.includes(text.trim()) ? graph.names.indexOf(text.trim()) : null;
  const parts = /^(?:(.*):)?\s*(\d+)[\s,;]+(\d+)\s*$/.exec(text);
  const whole = { at: [0, 0], size: [rows * span[0], cols * span[1]] };
  const map = parts?.[1] ? maps.find(({ name }) => name === parts[1].trim()) : (maps[0] ?? whole);
  const place = [Number(parts?.[2]), Number(parts?.[3])];
  if (!map || !place.every((it, axis) => it < map.size[axis])) return null;
  const [row, col] = place.map((it, axis) => Math.floor((it + map.at[axis]) / span[axis]));
  return row * cols + col;
}

/**
 * @param {View} view
 * @param {number} cell
 */
export function roomSentences(view, cell) {
  const { kinds, values, needs, heights, next } = view.cells;
  const { origins, links, farLinks } = view.board;
  const made = (origins?.lists[origins.cells[cell]] ?? []).map((origin) => `Made by the entry at ${origin}.`);
  if (kinds[cell] === "#") return ["A wall.", ...made];
  const isMean = view.board.span[0] * view.board.span[1] > 1;
  const [value, contents] = view.board.contents[cell] ?? [values[cell] ?? 0, []];
  const [need, said] = [needs[cell], /** @type {string[]} */ ([])];
  if (heights[cell] != null) said.push(`Its height is ${heights[cell]}.`);
  if (value !== 0) {
    const size = quantityText(view, value).replace("-", "");
    said.push(`It ${Number(value) < 0 ? "takes" : "heals"} ${size} ${isMean ? "on average" : "on every entry"}.`);
  }
  said.push(...contents);
  if (said.length === 0 && !isMean) said.push("It neither hurts nor heals.");
  const ends = [...links, ...farLinks].filter((link) => link[0] === cell).slice(0, 3);
  said.push(...ends.map(([, to]) => `A link leads to ${placeText(view, to)}.`));
  if (view.isRange)
    said.push(need == null ? "It is out of reach." : `You get here with at most ${quantityText(view, need)}.`);
  else if (need != null) said.push(`Starting here, you need ${isMean ? "about " : ""}${quantityText(view, need)}.`);
  else if (needs.length > 0) said.push(`From here no ${healthWord(view)} is enough.`);
  if (next[cell]) {
    const { moves, loops } = bestWayOn(view, cell);
    said.push(
      `The best way on: ${moves.join(" ")}${loops ? `, and round this loop until ${healthWord(view)} is high enough` : ""}.`,
    );
  }
  return [...said, ...made];
}

/**
 * @param {View} view
 * @param {Walk} walk
 * @param {bigint} health
 */
export function outcomeSentence(view, { stops, dies }, health) {
  const [last, given] = [stops[stops.length - 1], quantityText(view, health)];
  if (!dies) return `With ${given} you arrive, with ${quantityText(view, last.health)} left.`;
  if (health < BigInt(view.floor)) {
    return `With ${given} you ${view.chargeUnit ? "run out" : "die"} at once: that is below ${quantityText(view, view.floor)}.`;
  }
  const when = last.step === "0" ? "in the first room" : `on move ${last.step}`;
  const isShort = view.atLeast !== null && health < BigInt(view.atLeast);
  return `With ${given} you ${view.chargeUnit ? "run out" : "die"} ${when}, at ${placeText(view, last.cell)}.${isShort ? " No other route arrives either." : ""}`;
}

/**
 * @param {View} view
 * @param {{ health: Amount | bigint, beforeRefill: Amount | bigint | null }} stop
 */
export function healthText(view, { health, beforeRefill }) {
  if (beforeRefill === null) return quantityText(view, health);
  return `${quantityText(view, beforeRefill)}, refilled to ${quantityText(view, health)}`;
}

/** @param {Keys} keys */
export function keysSentence(keys) {
  const held = keys
    .filter(([, count]) => count > 0)
    .map(([name, count]) => (count > 1 ? `${count} “${name}”` : `“${name}”`));
  return keys.length === 0 ? "" : `In hand: ${held.join(", ") || "nothing"}.`;
}

/**
 * How the classic table gets the need of a cell, and from which others.
 * @param {View} view
 * @param {number} cell
 */
export function derivation(view, cell) {
  const [{ values, needs }, { cols }] = [view.cells, view.board];
  const beside = /** @type {[string, number][]} */ ([
    ["right", (cell + 1) % cols ? cell + 1 : -1],
    ["below", cell + cols],
  ]);
  const ways = beside.filter(([, way]) => needs[way] != null);
  const [value, need, place] = [values[cell], needs[cell], `At ${placeText(view, cell)}`];
  if (value == null) return { text: `${place} is a wall.`, sources: [] };
  if (need == null) return { text: `${place} no way leads on.`, sources: [] };
  const floor = amountText(view, view.floor);
  /** @param {string[]} terms */
  const cheaper = (terms) => (terms.length === 2 ? `min(${terms.join(", ")})` : (terms[0] ?? floor));
  const shown = Number(value) < 0 ? `(${amountText(view, value)})` : amountText(view, value);
  const lines = [
    `${place}${ways.length ? "" : `, the goal, after which ${floor} is enough`}:`,
    `need = max(${floor}, ${cheaper(ways.map(([name]) => name))} − value)`,
    `= max(${floor}, ${cheaper(ways.map(([, way]) => amountText(view, needs[way] ?? 0)))} − ${shown}) = ${amountText(view, need)}`,
  ];
  return { text: lines.join("\n"), sources: ways.map(([, way]) => way) };
}
