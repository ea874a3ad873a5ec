// Draws one frame of the board.

import { cssColor, pixelColor } from "./colors.js";
import { themeColor } from "./dom.js";
import { polygonCorners } from "./geometry.js";

/** The room that the rulers take, at the left and at the top. */
export const RULERS = [34, 22];
/** Rooms of at least this many pixels show their numbers. */
const READABLE = 26;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} centre
 * @param {Point[]} corners
 * @param {number} scale
 */
export function tracePolygon(context, [x, y], corners, scale) {
  context.beginPath();
  for (const corner of corners) context.lineTo(x + corner[0] * scale, y + corner[1] * scale);
  context.closePath();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {Point} centre
 * @param {number} radius
 */
export function paintMark(context, { letter, look: [corners, turn, reach, fill, ink] }, centre, radius) {
  tracePolygon(context, centre, polygonCorners(corners, reach, turn), radius);
  Object.assign(context, { fillStyle: cssColor(fill), strokeStyle: cssColor(ink), lineWidth: 1 });
  context.fill();
  context.stroke();
  if (radius < 5 || corners === 3) return;
  Object.assign(context, { fillStyle: cssColor(ink), font: `600 ${radius * 1.3}px system-ui` });
  context.fillText(letter, centre[0], centre[1] + radius * 0.08);
}

export class Painting {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {import("./geometry.js").Geometry} geometry
   * @param {{scale: number, origin: Point}} camera
   */
  constructor(context, view, geometry, { scale, origin }) {
    this.context = context;
    this.view = view;
    this.geometry = geometry;
    this.scale = scale;
    this.origin = origin;
    this.size = [context.canvas.clientWidth, context.canvas.clientHeight];
    this.hasNumbers = scale >= READABLE * (view.board.shape === "diamond" ? 1.5 : 1) && !view.board.graph;
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  at(cell) {
    return this.onCanvas(this.geometry.centre(cell));
  }

  /** @param {Point[]} line In the square of the nodes. */
  along(line) {
    return line.map((point) => this.onCanvas(this.geometry.spreadOut(point)));
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  onCanvas([x, y]) {
    return [this.origin[0] + x * this.scale, this.origin[1] + y * this.scale];
  }

  visibleCells() {
    const [[x, y], scale] = [this.origin, this.scale];
    return this.geometry.cellsIn([-x / scale, -y / scale], [(this.size[0] - x) / scale, (this.size[1] - y) / scale]);
  }

  /**
   * @param {Point[][]} paths
   * @param {string} color
   * @param {number} width
   * @param {number[]} dashes
   */
  stroke(paths, color, width, dashes = []) {
    const context = Object.assign(this.context, { strokeStyle: themeColor(color), lineWidth: width });
    context.beginPath();
    for (const path of paths.filter((points) => points.length > 1)) {
      context.moveTo(...path[0]);
      for (const point of path) context.lineTo(...point);
    }
    context.setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {number[][]} runs */
  paths(runs) {
    return runs.map((cells) => cells.map((cell) => this.at(cell)));
  }

  /**
   * @param {Uint8ClampedArray} pixels
   * @param {HTMLCanvasElement} bitmap The same, with one pixel for each cell.
   */
  rooms(pixels, bitmap) {
    const { context, geometry, scale, view } = this;
    const graph = view.board.graph;
    /** @param {number} cell */
    const colorOf = (cell) => pixelColor(pixels, cell);
    if (graph) this.roads(graph.roads, colorOf);
    // On a map of roads, the nodes would hide the lines until it is zoomed in.
    if (graph && geometry.count > 150 && scale < 24 && graph.roads.length > geometry.count / 2) return;
    if (!graph && (scale < 7 || (!geometry.isStaggered && scale < 12))) {
      context.imageSmoothingEnabled = scale < 1;
      context.drawImage(bitmap, ...this.origin, geometry.size[0] * scale, geometry.size[1] * scale);
      return;
    }
    const corners = graph ? polygonCorners(12, 0.5, 0) : geometry.outline;
    const size = graph ? Math.min(Math.max(scale * 0.7, 5), 30) : scale - Math.min(scale / 14, 3);
    Object.assign(context, { strokeStyle: themeColor("quiet"), lineWidth: 0.5 });
    for (const cell of this.visibleCells()) {
      tracePolygon(context, this.at(cell), corners, size);
      context.fillStyle = colorOf(cell);
      context.fill();
      if (graph) context.stroke();
    }
  }

  /**
   * Each road shades from the colour of one end to that of the other.
   * @param {NonNullable<BoardData["graph"]>["roads"]} roads
   * @param {(cell: number) => string} colorOf
   */
  roads(roads, colorOf) {
    const [{ context }, width] = [this, Math.min(Math.max(1.5, this.scale / 4), 5)];
    const lines = roads.map((road) => this.along(road[2]));
    this.stroke(lines, "rule", width + 1.5);
    context.lineWidth = width;
    for (const [nth, [from, to]] of roads.entries()) {
      const shading = roads.length < 5000 ? context.createLinearGradient(...this.at(from), ...this.at(to)) : null;
      shading?.addColorStop(0, colorOf(from));
      shading?.addColorStop(1, colorOf(to));
      context.strokeStyle = shading ?? colorOf(from);
      context.beginPath();
      for (const point of lines[nth]) context.lineTo(...point);
      context.stroke();
    }
  }

  scaleBar() {
    const [{ context, size }, { ground, graph }] = [this, this.view.board];
    if (!ground) return;
    const pixel = ground[0] / this.scale / (graph ? this.geometry.spread : 1);
    const power = 10 ** Math.floor(Math.log10(150 * pixel));
    const length = power * ([5, 2].find((times) => times * power <= 150 * pixel) ?? 1);
    const isFar = ground[1] === "m" && length >= 1000;
    const text = isFar ? `${length / 1000} km` : `${Number(length.toPrecision(1))} ${ground[1] ?? ""}`;
    const [left, right, y] = [RULERS[0] + 10, RULERS[0] + 10 + length / pixel, size[1] - 14];
    Object.assign(context, { font: "12px system-ui", textAlign: "left", fillStyle: themeColor("card") });
    context.fillRect(left - 5, y - 12, right - left + context.measureText(text).width + 16, 19);
    Object.assign(context, { fillStyle: themeColor("ink") }).fillText(text, right + 6, y - 2);
    /** @type {Point[]} */
    const bar = [
      [left, y - 6],
      [left, y],
      [right, y],
      [right, y - 6],
    ];
    this.stroke([bar], "ink", 1.5);
  }

  /** @param {Overlay} overlay */
  passages({ cursor }) {
    const { links, farLinks, fences, exits } = this.view.board;
    /** @type {(pair: Point[], forward: number, sideways: number) => Point} */
    const between = ([[x, y], to], forward, sideways) => {
      const [dx, dy] = [to[0] - x, to[1] - y];
      return [x + dx * forward - dy * sideways, y + dy * forward + dx * sideways];
    };
    const bars = this.paths(fences).map((pair) => [between(pair, 0.5, -0.5), between(pair, 0.5, 0.5)]);
    const arrows = this.paths(exits).map((it) => [
      between(it, 0.36, -0.1),
      between(it, 0.46, 0),
      between(it, 0.36, 0.1),
    ]);
    this.stroke(bars, "ink", Math.max(1.5, this.scale / 10));
    this.stroke(arrows, "ink", 1.3);
    this.stroke(this.paths(links), "quiet", 1.2, [2, 4]);
    this.stroke(this.paths(farLinks.filter((link) => link[0] === cursor)), "accent", 2, [2, 4]);
    this.context.fillStyle = themeColor("accent");
    for (const [from] of farLinks) {
      tracePolygon(this.context, this.at(from), polygonCorners(4, 1, 0), Math.min(Math.max(this.scale * 0.4, 1.5), 8));
      this.context.fill();
    }
  }

  /** @param {Overlay} overlay */
  routes({ line, shape, loops, trail, cursor }) {
    const width = Math.min(Math.max(this.scale / 11, 2), 5);
    const [walked, jumped] = /** @type {number[][][]} */ ([[[]], []]);
    line.forEach(([cell, isLink], nth) => {
      if (isLink && nth > 0 && !this.view.board.graph) {
        jumped.push([line[nth - 1][0], cell]);
        walked.push([]);
      }
      walked[walked.length - 1].push(cell);
    });
    this.context.globalAlpha = 0.3;
    this.stroke(this.paths(loops), "route", width * 4);
    this.context.globalAlpha = 1;
    const paths = shape ? [this.along(shape)] : this.paths(walked);
    this.stroke(paths, "card", width + (shape ? 4 : 2));
    this.stroke(paths, "route", width + (shape ? 1.5 : 0));
    const isFar = this.view.board.farLinks.length > 0;
    this.stroke(this.paths(jumped.filter((ends) => !isFar || ends.includes(cursor ?? -1))), "route", width, [
      1,
      width * 2,
    ]);
    this.stroke(this.paths([trail]), "accent", Math.max(2, width * 0.7), [width * 1.5, width * 1.5]);
  }

  rulers() {
    const { context, geometry, scale, origin, size } = this;
    const { graph, maps, rows, cols, span } = this.view.board;
    Object.assign(context, { font: "11px system-ui", fillStyle: themeColor("ink"), textAlign: "left" });
    for (const { name, at, size } of maps.length > 1 ? maps : []) {
      // A name that is wider than its map would run into the next.
      if (context.measureText(name).width > ((size[1] + 1) / span[1]) * scale) continue;
      context.fillText(name, origin[0] + (at[1] / span[1]) * scale, origin[1] + (at[0] / span[0]) * scale - 7);
    }
    context.textAlign = "center";
    for (const cell of graph && scale >= 30 ? this.visibleCells() : []) {
      context.fillText(graph?.names[cell] ?? "", this.at(cell)[0], this.at(cell)[1] + 24);
    }
    if (graph || maps.length > 1) return;
    const edge = [0, 1].map((axis) => Math.max(origin[axis], RULERS[axis]));
    context.fillStyle = themeColor("card");
    context.fillRect(0, 0, edge[0] - 1, size[1]);
    context.fillRect(0, 0, size[0], edge[1] - 1);
    context.fillStyle = themeColor("quiet");
    for (const axis of [0, 1]) {
      const pitch = scale * geometry.pitch[axis];
      const stride = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((step) => step * pitch >= [26, 16][axis]) ?? 5000;
      // The one map of a joined level has a gap before it.
      const first = (maps[0]?.at[1 - axis] ?? 0) / span[1 - axis];
      for (let nth = 0; first + nth < [cols, rows][axis]; nth += stride) {
        const [at, label] = [origin[axis] + (first + nth) * pitch + scale / 2, String(nth * span[1 - axis])];
        if (at < RULERS[axis] || at > size[axis]) continue;
        context.fillText(label, axis ? edge[0] - 16 : at, axis ? at : edge[1] - 10);
      }
    }
  }
}
