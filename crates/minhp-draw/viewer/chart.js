// Health along a walk.

import { amountText, largest, smallest } from "./amounts.js";
import { byId, freshContext, themeColor } from "./dom.js";

/**
 * @param {View} view
 * @param {Walk} walk
 * @param {number} position The stop that the player is at.
 * @param {number} length The length or the moves of the whole route, which a walk that dies falls short of.
 */
export function paintChart(view, { stops, dies }, position, length) {
  const context = freshContext(byId("chart"));
  const [width, height, floor] = [context.canvas.clientWidth, context.canvas.clientHeight, BigInt(view.floor)];
  const top = stops.reduce((most, stop) => largest(most, stop.health), floor + 1n);
  const bottom = smallest(floor, stops[stops.length - 1].health);
  const labels = [top, floor].map((amount) => ({ amount, text: amountText(view, amount) }));
  const left = Math.min(labels[0].text.length * 7 + 10, width / 2);
  /** @param {bigint} health */
  const y = (health) => 8 + (Number(top - health) / Number(top - bottom)) * (height - 16);
  /** @type {(stop: Walk["stops"][0]) => Point} */
  const at = (stop) => [left + (stop.along / (length || 1)) * (width - left - 8), y(stop.health)];
  Object.assign(context, { font: "11px system-ui", textAlign: "right" });
  for (const { amount, text } of labels) {
    // A deep fall squeezes the two labels together.
    if (amount !== floor && y(floor) - y(amount) < 12) continue;
    Object.assign(context, { fillStyle: themeColor("quiet") }).fillText(text, left - 6, y(amount));
    Object.assign(context, { fillStyle: themeColor("rule") }).fillRect(left, y(amount), width - left, 1);
  }
  context.beginPath();
  for (const stop of stops) {
    if (stop.beforeRefill !== null) context.lineTo(at(stop)[0], y(stop.beforeRefill));
    context.lineTo(...at(stop));
  }
  Object.assign(context, { strokeStyle: themeColor("route"), lineWidth: 2 }).stroke();
  context.beginPath();
  context.arc(...at(stops[position]), 5, 0, 2 * Math.PI);
  context.fillStyle = themeColor(dies && position === stops.length - 1 ? "bad" : "ink");
  context.fill();
}
