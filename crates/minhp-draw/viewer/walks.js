// Reads walks out of what the solvers have worked out.

import { smallest } from "./amounts.js";

/**
 * @param {View} view
 * @param {RouteData} route
 * @param {bigint} start
 * @returns {Walk}
 */
export function walkWith(view, route, start) {
  const stops = [];
  const hasLength = Boolean(route.visits?.at(-1)?.[5]);
  for (const [cell, step, total, top, refills, distance] of route.visits ?? []) {
    const along = Number(hasLength ? distance : step);
    const bounds = [...(total === null ? [] : [start + BigInt(total)]), ...(top === null ? [] : [BigInt(top)])];
    // Who starts below the floor is dead before the first room can heal.
    const health = start < BigInt(view.floor) ? start : smallest(...bounds);
    const dies = health < BigInt(view.floor);
    if (refills && !dies && view.cap !== null)
      stops.push({ cell, step, along, health: BigInt(view.cap), beforeRefill: health });
    else stops.push({ cell, step, along, health, beforeRefill: null });
    if (dies) return { stops, dies };
  }
  return { stops, dies: false };
}

/**
 * The first room where health is least on a walk that arrives, and that health if it is known.
 * @param {RouteData | null} route
 * @param {Walk | null} walk
 * @returns {{cell: number, health: bigint | null} | null}
 */
export function tightestOf(route, walk) {
  if (route?.tightest == null || !walk || walk.dies) return null;
  // Of a very long route, only some visits are here.
  if (String(walk.stops.length - 1) !== walk.stops.at(-1)?.step) return { cell: route.tightest, health: null };
  const onArrival = walk.stops.map(({ cell, health, beforeRefill }) => ({ cell, health: beforeRefill ?? health }));
  return onArrival.reduce((least, stop) => (stop.health < least.health ? stop : least));
}

/**
 * @param {View} view
 * @param {RouteData} route
 * @param {string} step
 * @returns {Keys}
 */
export function keysAfter(view, route, step) {
  const held = new Map(view.startingKeys);
  for (const [at, name, count] of route.keys) if (BigInt(at) <= BigInt(step)) held.set(name, count);
  return [...held];
}

/**
 * Follows the table's first moves until they end, or come round again.
 * @param {View} view
 * @param {number} from
 */
export function bestWayOn({ cells }, from) {
  const [seen, moves] = [new Set([from]), /** @type {string[]} */ ([])];
  for (let next = cells.next[from]; next; next = cells.next[next[0]]) {
    moves.push(next[1]);
    if (seen.has(next[0])) return { cells: [...seen, next[0]], moves, loops: true };
    seen.add(next[0]);
  }
  return { cells: [...seen], moves, loops: false };
}
