// One ramp for needs, and orange against blue for values, so that colour-blind readers can tell them apart.

import { darkScheme } from "./dom.js";

/** @param {string} text Colours in hexadecimal, with spaces between. */
const rgbList = (text) =>
  text.split(" ").map((hex) => /** @type {Rgb} */ ([0, 2, 4].map((at) => Number.parseInt(hex.slice(at, at + 2), 16))));

const SCHEMES = {
  light: {
    need: rgbList("fbfbdc cdebbf 8ad0be 56aecb"),
    hurt: rgbList("fdeedd fbc490 f29450"),
    heal: rgbList("e3eef9 aed0ea 6fadda"),
    plain: rgbList("f4f3ee 3a3e48 b9bbc1 ffffff"),
  },
  dark: {
    need: rgbList("252f3a 24495a 25686c 4a7f58"),
    hurt: rgbList("3d322b 74441f a3531a"),
    heal: rgbList("283443 24507c 2269ab"),
    plain: rgbList("2a2e36 07080b 50545d 191c22"),
  },
};

const scheme = () => (darkScheme.matches ? SCHEMES.dark : SCHEMES.light);

/** @param {Rgb} rgb */
export const cssColor = (rgb) => `rgb(${rgb})`;

/**
 * @param {Rgb[]} stops
 * @param {number} share
 */
function along(stops, share) {
  const at = Math.min(Math.max(share, 0), 0.9999) * (stops.length - 1);
  const [from, to, part] = [stops[Math.floor(at)], stops[Math.floor(at) + 1], at % 1];
  return /** @type {Rgb} */ (from.map((channel, nth) => Math.round(channel + (to[nth] - channel) * part)));
}

/**
 * @param {View} view
 * @param {number} amount
 */
export function amountColor({ colorBy, colorRange: [low, high] }, amount) {
  const { need, hurt, heal, plain } = scheme();
  if (colorBy === "need") return along(need, high > low ? (amount - low) / (high - low) : 0);
  // The root keeps a small loss visible beside a large one.
  return amount === 0 ? plain[0] : along(amount < 0 ? hurt : heal, Math.sqrt(Math.abs(amount) / Math.max(high, -low)));
}

/** @param {string} kind */
export const kindColor = (kind) => scheme().plain[".#/ ".indexOf(kind)];

/**
 * The colour of every cell, as pixels.
 * @param {View} view
 * @param {Overlay} overlay
 */
export function cellColors(view, { health, firstFilled }) {
  const { kinds, needs, values } = view.cells;
  const amounts = view.colorBy === "need" ? needs : values;
  const pixels = new Uint8ClampedArray(kinds.length * 4);
  const known = /** @type {Map<Amount, Rgb>} */ (new Map());
  const plain = Object.fromEntries([..." .#/"].map((kind) => [kind, kindColor(kind)]));
  for (let cell = 0; cell < kinds.length; cell++) {
    const [kind, amount, need] = [kinds[cell], amounts[cell], needs[cell]];
    const isPending = view.colorBy === "need" && cell < firstFilled && kind !== "#";
    let color = plain[isPending ? "." : kind];
    if (kind === "." && amount != null && !isPending) {
      color = known.get(amount) ?? amountColor(view, Number(amount));
      known.set(amount, color);
    }
    const shade = (view.board.shades[cell] ?? 100) / 100;
    for (let channel = 0; channel < 3; channel++) pixels[cell * 4 + channel] = color[channel] * shade;
    const isFaded =
      health !== null && need != null && !isPending && (typeof need === "number" ? need : BigInt(need)) > health;
    pixels[cell * 4 + 3] = kind === " " ? 0 : isFaded ? 95 : 255;
  }
  return pixels;
}

/**
 * One of those as CSS.
 * @param {Uint8ClampedArray} pixels
 * @param {number} cell
 */
export const pixelColor = (pixels, cell) =>
  `rgb(${pixels.subarray(cell * 4, cell * 4 + 3).join(" ")} / ${pixels[cell * 4 + 3] / 255})`;
