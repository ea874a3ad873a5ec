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
    const health = smallest(...bounds);
    const dies = health < BigInt(view.floor);
    if (refills && !dies && view.cap !== null)
      stops.push({ cell, step, along, health: BigInt(view.cap), beforeRefill: health });
    else stops.push({ cell, step, along, health, beforeRefill: null });
    if (dies) return { stops, dies };
  }
  return { stops, dies: false };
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
