// Which move lost a walk. A move is blamed only if it is proven that the walk could still arrive before it.

import { placeText } from "../../minhp-draw/viewer/sentences.js";

/**
 * The last stop that is known to leave hope, or -1, and the first that is known not to, or the number of stops.
 * @param {View} view
 * @param {Stop[]} stops
 * @param {bigint} health
 */
export function hopeBounds({ need, atLeast }, stops, health) {
  const known = stops.map((stop) => stop.canArrive);
  // The level's own search has had more time than that of a move.
  if (atLeast === null || health < BigInt(atLeast)) known[0] = false;
  else if (need !== null && health >= BigInt(need)) known[0] = true;
  const hopeless = known.includes(false) ? known.indexOf(false) : known.length;
  return { hopeful: known.slice(0, hopeless).lastIndexOf(true), hopeless };
}

/**
 * The stop that is proven to have lost the walk, if one is.
 * @param {Stop[]} stops
 * @param {ReturnType<typeof hopeBounds>} bounds
 */
export const blamedStop = (stops, { hopeful, hopeless }) =>
  hopeless > 0 && hopeful === hopeless - 1 ? stops[hopeless] : undefined;

/**
 * The stop whose search would tell the most, if any is left.
 * @param {Stop[]} stops
 * @param {ReturnType<typeof hopeBounds>} bounds
 */
export function nextToSearch(stops, { hopeful, hopeless }) {
  const open = stops.slice(hopeful + 1, hopeless).filter((stop) => !stop.isSearched);
  if (hopeless < stops.length) return open[Math.floor((open.length - 1) / 2)];
  return open.find((stop) => stop === stops.at(-1));
}

/**
 * @param {View} view
 * @param {Stop[]} stops
 * @param {ReturnType<typeof hopeBounds>} bounds
 */
export function hopeSentence(view, stops, bounds) {
  const [{ hopeless }, blamed] = [bounds, blamedStop(stops, bounds)];
  if (hopeless === stops.length) return "";
  if (hopeless === 0) return "It was hopeless from the start: no route arrives with this health.";
  if (blamed) return `Move ${hopeless}, to ${placeText(view, blamed.cell)}, made it hopeless.`;
  const rest = nextToSearch(stops, bounds)
    ? "Looking for the move that lost it…"
    : "Which move lost it was not settled in time.";
  return `It was hopeless by move ${hopeless}. ${rest}`;
}
