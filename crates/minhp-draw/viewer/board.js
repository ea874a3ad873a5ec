// The board as a thing to handle: zoom, pan, and point at rooms by mouse, finger or keys.

import { cellColors } from "./colors.js";
import { Contents } from "./contents.js";
import { byId, darkScheme, element, freshContext } from "./dom.js";
import { Geometry } from "./geometry.js";
import { Painting, RULERS } from "./painting.js";

const MAX_SCALE = 130;

export class Board {
  canvas = byId("board");
  camera = { scale: 1, origin: /** @type {Point} */ ([0, 0]) };
  /** Whether the user has moved the camera, so that a resize must leave it alone. */
  isMoved = false;
  isWaitingToPaint = false;
  bitmap = element("canvas");
  /** @type {{pixels: Uint8ClampedArray, key: string} | null} */
  colors = null;

  /**
   * @param {View} view
   * @param {() => Overlay} overlay
   * @param {(cell: number | null, isClick: boolean) => void} onPoint
   */
  constructor(view, overlay, onPoint) {
    this.view = view;
    this.geometry = new Geometry(view.board);
    this.overlay = overlay;
    this.followPointers(onPoint);
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 200, 0.3)), [
        event.offsetX,
        event.offsetY,
      ]);
    });
    byId("zoom-in").onclick = () => this.zoom(1.5);
    byId("zoom-out").onclick = () => this.zoom(1 / 1.5);
    byId("fit").onclick = () => {
      this.isMoved = true;
      this.place(this.fittingScale());
    };
    new ResizeObserver(() => (this.isMoved ? this.pan([0, 0]) : this.open())).observe(this.canvas);
    darkScheme.addEventListener("change", () => this.repaint());
  }

  /** @param {View} view */
  show(view) {
    const before = String(this.geometry.size);
    Object.assign(this, { view, geometry: new Geometry(view.board), colors: null });
    if (String(this.geometry.size) !== before) this.open();
    this.repaint();
  }

  /** The width and height that rooms can use. */
  space() {
    return [this.canvas.clientWidth - RULERS[0] - 8, this.canvas.clientHeight - RULERS[1] - 8].map((side) =>
      Math.max(side, 1),
    );
  }

  fittingScale() {
    return Math.min(MAX_SCALE, ...this.space().map((side, axis) => side / this.geometry.size[axis]));
  }

  /** Shows all, unless rooms would be too small to tell apart or to touch: then the start. */
  open() {
    const [fitting, isNarrow] = [this.fittingScale(), this.canvas.clientWidth < 500];
    const isStrip = fitting * Math.min(...this.geometry.size) < 24;
    const isPicture =
      this.view.board.graph || this.view.cells.heights.length > 0 || this.view.cells.values.length === 0;
    this.isMoved = false;
    this.place(isPicture ? fitting : Math.max(fitting, isStrip ? 36 : isNarrow ? 7 : 0));
    this.reveal(this.view.start);
  }

  /** @param {number} scale */
  place(scale) {
    this.camera = { scale, origin: [RULERS[0], RULERS[1]] };
    this.pan([0, 0]);
  }

  /**
   * Moves the picture, but never out of sight.
   * @param {number[]} shift
   */
  pan(shift) {
    const { scale, origin } = this.camera;
    this.space().forEach((side, axis) => {
      const spare = side - this.geometry.size[axis] * scale;
      const wanted = origin[axis] + shift[axis] - RULERS[axis];
      origin[axis] = RULERS[axis] + (spare > 0 ? spare / 2 : Math.min(0, Math.max(spare, wanted)));
    });
    this.repaint();
  }

  /**
   * @param {number} factor
   * @param {number[]} around
   */
  zoom(factor, around = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const { scale, origin } = this.camera;
    this.camera.scale = Math.min(Math.max(scale * factor, this.fittingScale()), MAX_SCALE);
    this.isMoved = true;
    this.pan(around.map((fixed, axis) => (fixed - origin[axis]) * (1 - this.camera.scale / scale)));
  }

  /**
   * Where a cell's centre is on the canvas.
   * @param {number} cell
   */
  pointOf(cell) {
    return this.geometry.centre(cell).map((at, axis) => this.camera.origin[axis] + at * this.camera.scale);
  }

  /**
   * @param {number} cell
   * @param {number} rooms How far around its centre must be in view.
   */
  reveal(cell, rooms = 0.5) {
    if (cell >= this.geometry.count) return;
    const [point, margin] = [this.pointOf(cell), this.camera.scale * rooms];
    const shifts = this.space().map((side, axis) => {
      const at = point[axis] - RULERS[axis];
      return at < margin || at > side - margin ? side / 2 - at : 0;
    });
    this.pan(shifts);
  }

  /** @param {(cell: number | null, isClick: boolean) => void} onPoint */
  followPointers(onPoint) {
    const down = /** @type {Map<number, Point>} */ (new Map());
    let travel = 0;
    /** @param {PointerEvent} event */
    const cellUnder = ({ offsetX, offsetY }) => {
      const { scale, origin } = this.camera;
      const cell = this.geometry.cellAt([(offsetX - origin[0]) / scale, (offsetY - origin[1]) / scale]);
      return cell !== null && this.view.cells.kinds[cell] !== " " ? cell : null;
    };
    this.canvas.onpointerdown = (event) => {
      travel = down.size > 0 ? Number.POSITIVE_INFINITY : 0;
      down.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointermove = (event) => {
      const [from, to] = [down.get(event.pointerId), /** @type {Point} */ ([event.offsetX, event.offsetY])];
      if (!from) return onPoint(cellUnder(event), false);
      const other = [...down.values()].find((point) => point !== from);
      /** @type {(a: Point, b: Point) => number} */
      const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      down.set(event.pointerId, to);
      travel += apart(from, to);
      if (other) return this.zoom((apart(other, to) + 1) / (apart(other, from) + 1), other);
      this.isMoved ||= travel > 8;
      this.pan([to[0] - from[0], to[1] - from[1]]);
    };
    this.canvas.onpointerup = (event) => {
      if (down.delete(event.pointerId) && travel <= 8) onPoint(cellUnder(event), true);
    };
    this.canvas.onpointercancel = (event) => down.delete(event.pointerId);
    this.canvas.onpointerleave = () => onPoint(null, false);
  }

  repaint() {
    if (this.isWaitingToPaint) return;
    this.isWaitingToPaint = true;
    requestAnimationFrame(() => {
      this.isWaitingToPaint = false;
      this.paint();
    });
  }

  paint() {
    const [overlay, { rows, cols, graph }] = [this.overlay(), this.view.board];
    const painting = new Painting(freshContext(this.canvas), this.view, this.geometry, this.camera);
    if (this.geometry.count === 0) return;
    const key = `${overlay.health} ${overlay.firstFilled} ${darkScheme.matches}`;
    if (this.colors?.key !== key) {
      const pixels = cellColors(this.view, overlay);
      this.colors = { pixels, key };
      const context = graph ? null : Object.assign(this.bitmap, { width: cols, height: rows }).getContext("2d");
      context?.putImageData(new ImageData(pixels, cols, rows), 0, 0);
    }
    painting.rooms(this.colors.pixels, this.bitmap);
    painting.passages(overlay);
    painting.routes(overlay);
    const contents = new Contents(painting, overlay, this.colors.pixels);
    contents.frames();
    contents.marks();
    contents.numbers();
    painting.rulers();
    painting.scaleBar();
  }
}
