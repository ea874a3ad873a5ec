// Draws what is in the rooms: frames, marks and numbers. Marks keep to the top of a room, and numbers
// go below them and over all lines.

import { amountText } from "./amounts.js";
import { pixelColor } from "./colors.js";
import { themeColor } from "./dom.js";
import { polygonCorners } from "./geometry.js";
import { paintMark, tracePolygon } from "./painting.js";

/** In pixels. */
const SMALLEST_TEXT = 7;

export class Contents {
  /**
   * @param {import("./painting.js").Painting} painting
   * @param {Overlay} overlay
   * @param {Uint8ClampedArray} pixels The colour of each cell.
   */
  constructor(painting, overlay, pixels) {
    const { view, scale, hasNumbers, geometry } = painting;
    this.painting = painting;
    this.overlay = overlay;
    this.pixels = pixels;
    this.usedUp = new Set(overlay.usedUp);
    this.byCell = /** @type {Map<number, Mark[]>} */ (new Map());
    const tightest = /** @type {[number, Mark][]} */ (
      overlay.tightest === null ? [] : [[overlay.tightest, view.board.tightest]]
    );
    for (const [cell, mark] of [...view.board.marks, ...tightest])
      this.byCell.set(cell, [...(this.byCell.get(cell) ?? []), mark]);
    /** Half the side of the square that a room has for its contents. */
    this.half = scale * (geometry.isStaggered ? 0.36 : 0.46);
    const least = view.board.marks.length > 200 ? 1.2 : 3;
    this.radius = hasNumbers ? Math.min(Math.max(scale * 0.13, 5), 11) : Math.min(Math.max(scale * 0.36, least), 10);
  }

  frames() {
    const [{ painting }, { frames, cursor, walker }] = [this, this.overlay];
    const { context, scale, geometry, hasNumbers } = painting;
    /** @type {(cell: number, color: string, width: number) => void} */
    const frame = (cell, color, width) => {
      tracePolygon(context, painting.at(cell), geometry.outline, Math.max(scale - width, 10));
      Object.assign(context, { strokeStyle: themeColor(color), lineWidth: width }).stroke();
    };
    for (const cell of frames) frame(cell, "accent", 2);
    if (cursor !== null) frame(cursor, "ink", 2);
    if (!walker) return;
    const [[x, y], size] = [painting.at(walker.cell), Math.max(scale * 0.46, 7)];
    tracePolygon(context, [x, y], polygonCorners(40, 1, 0), size);
    Object.assign(context, { strokeStyle: themeColor(walker.isDead ? "bad" : "route"), lineWidth: 3 }).stroke();
    /** @type {(slope: number) => Point[]} */
    const slash = (slope) => [-0.7, 0.7].map((end) => [x + end * size, y + end * size * slope]);
    if (walker.isDead) painting.stroke([slash(1), slash(-1)], "bad", hasNumbers ? 3 : 2);
  }

  marks() {
    const [{ painting, half }, { context, scale }] = [this, this.painting];
    for (const [cell, marks] of this.byCell) {
      const [x, y] = painting.at(cell);
      // A mark that has its room to itself stands large in the middle.
      const isAlone = painting.hasNumbers && marks.length === 1 && this.textsOf(cell).join("") === "";
      const [hasNumbers, radius] = [painting.hasNumbers && !isAlone, isAlone ? Math.min(scale * 0.3, 16) : this.radius];
      const edge = hasNumbers ? half - radius * 1.2 : 0;
      const pitch = hasNumbers ? Math.min(radius * 2.3, (2 * edge) / Math.max(marks.length - 1, 1)) : 0;
      for (const [nth, mark] of marks.entries()) {
        context.globalAlpha = this.usedUp.has(cell) && !mark.standsOut ? 0.2 : 1;
        paintMark(
          context,
          mark,
          [x - edge + nth * pitch, y - edge],
          mark.standsOut && !hasNumbers ? Math.max(radius, 6) : radius,
        );
      }
    }
    context.globalAlpha = 1;
  }

  /**
   * The value of a room and its need, as far as they are shown.
   * @param {number} cell
   */
  textsOf(cell) {
    const [{ view, scale }, { values, needs, heights }] = [this.painting, this.painting.view.cells];
    const [value, need] = [
      heights.length > 0 ? null : values[cell],
      cell >= this.overlay.firstFilled ? needs[cell] : null,
    ];
    const word = scale < 54 || heights.length > 0 ? "" : view.isRange ? "has " : "need ";
    return [
      value != null && (value !== 0 || view.isClassic) ? amountText(view, value) : "",
      need == null ? "" : `${word}${amountText(view, need)}`,
    ];
  }

  numbers() {
    const [{ painting, half }, { view, scale, hasNumbers }] = [this, this.painting];
    const [ink, quiet, card] = ["ink", "quiet", "card"].map(themeColor);
    const hasTwoLines = view.cells.needs.length > 0 && view.cells.heights.length === 0;
    for (const cell of hasNumbers ? painting.visibleCells() : []) {
      const [[x, y], [value, need]] = [painting.at(cell), this.textsOf(cell)];
      const top = y - half + (this.byCell.has(cell) ? this.radius * 2.5 : 0);
      const height = y + half - top;
      const [size, color] = [Math.min(scale * 0.36, 26), this.usedUp.has(cell) ? quiet : ink];
      if (hasTwoLines && height >= 2.3 * SMALLEST_TEXT) {
        const [first, second] = [Math.min(size, height * 0.5), Math.min(Math.max(scale * 0.2, 9), 15, height * 0.44)];
        const begin = Math.max(top, y - first * 0.7 - (scale < 54 ? second / 3 : 0));
        const at = Math.min(begin, y + half - first - second - 1);
        this.write(cell, value, [x, at + first / 2], [600, first], [color, card]);
        this.write(cell, need, [x, at + first + 1 + second / 2], [500, second], [ink, card]);
      } else {
        const only = Math.min(size, height);
        this.write(cell, value || need, [x, Math.max(y, top + only / 2)], [600, only], [color, card]);
      }
    }
  }

  /**
   * Writes on a patch of the room's own colour, which hides the lines there.
   * @param {number} cell
   * @param {string} text
   * @param {Point} centre
   * @param {number[]} font Its weight and its largest size.
   * @param {string[]} colors Of the text, and of what lies behind a faded room.
   */
  write(cell, text, [x, y], [weight, largest], [color, behind]) {
    const { context } = this.painting;
    const size = Math.min(largest, (this.half * 3.2) / text.length);
    if (!text || size < SMALLEST_TEXT) return;
    context.font = `${weight} ${size}px system-ui`;
    // Without a margin, a line would run into a minus sign.
    const width = Math.min(context.measureText(text).width + size * 0.6, this.half * 2);
    for (const fill of [behind, pixelColor(this.pixels, cell)]) {
      context.fillStyle = fill;
      context.fillRect(Math.round(x - width / 2), Math.round(y - size / 2) - 1, Math.round(width), Math.ceil(size) + 1);
    }
    Object.assign(context, { fillStyle: color }).fillText(text, x, y + size * 0.05);
  }
}
