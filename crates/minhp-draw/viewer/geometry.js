// Where cells lie, in units of about one room.

export class Geometry {
  /** @param {BoardData} board */
  constructor(board) {
    this.board = board;
    this.count = board.graph ? board.graph.points.length : board.rows * board.cols;
    this.isStaggered = board.shape !== "square";
    const pitch = { square: 1, hexagon: Math.sqrt(0.75), diamond: 0.5 }[board.shape];
    /** From one column to the next, and from one row to the next. */
    this.pitch = board.byRow ? [1, pitch] : [pitch, 1];
    /** Nodes come in a square of 1,000, and are spread so that most stand clear. */
    this.spread = (Math.sqrt(this.count) * 2 + 2) / 1000;
    const margin = this.isStaggered ? 0.6 : 0;
    this.size = [board.cols * this.pitch[0] + margin, board.rows * this.pitch[1] + margin];
    if (board.graph) {
      const points = [...board.graph.points, ...board.graph.roads.flatMap((road) => road[2])];
      this.size = [0, 1].map(
        (axis) => points.reduce((most, point) => Math.max(most, point[axis]), 0) * this.spread + 1,
      );
    }
    this.outline = this.corners();
  }

  /** @returns {Point[]} */
  corners() {
    const { shape, byRow } = this.board;
    const [count, radius, turn] = {
      square: [4, Math.SQRT1_2, 1 / 8],
      hexagon: [6, 1 / Math.sqrt(3), byRow ? 0 : 1 / 12],
      diamond: [4, 0.5, 0],
    }[shape];
    return polygonCorners(count, radius, turn);
  }

  /**
   * @param {Point} point In the square of the nodes.
   * @returns {Point}
   */
  spreadOut([x, y]) {
    return [x * this.spread + 0.5, y * this.spread + 0.5];
  }

  /** @param {number} cell */
  rowAndCol(cell) {
    return [Math.floor(cell / this.board.cols), cell % this.board.cols];
  }

  /**
   * @param {number} cell
   * @returns {Point}
   */
  centre(cell) {
    const { graph, byRow, shiftsOdd } = this.board;
    if (graph) return this.spreadOut(graph.points[cell]);
    const [row, col] = this.rowAndCol(cell);
    const shift = this.isStaggered && ((byRow ? row : col) % 2 === 1) === shiftsOdd ? 0.5 : 0;
    return [col * this.pitch[0] + 0.5 + (byRow ? shift : 0), row * this.pitch[1] + 0.5 + (byRow ? 0 : shift)];
  }

  /**
   * All cells that may touch a rectangle.
   * @param {Point} from
   * @param {Point} to
   */
  *cellsIn(from, to) {
    const { graph, rows, cols } = this.board;
    if (graph) return yield* graph.points.keys();
    const first = from.map((edge, axis) => Math.max(0, Math.floor((edge - 1.2) / this.pitch[axis])));
    const last = to.map((edge, axis) => Math.min([cols, rows][axis] - 1, Math.ceil(edge / this.pitch[axis])));
    for (let row = first[1]; row <= last[1]; row++) {
      for (let col = first[0]; col <= last[0]; col++) yield row * cols + col;
    }
  }

  /** @param {Point} point */
  cellAt(point) {
    let [nearest, distance] = [/** @type {number | null} */ (null), this.board.graph ? 2 : 0.71];
    for (const cell of this.cellsIn(point, point)) {
      const [x, y] = this.centre(cell);
      const apart = Math.hypot(x - point[0], y - point[1]);
      if (apart < distance) [nearest, distance] = [cell, apart];
    }
    return nearest;
  }
}

/**
 * @param {number} count
 * @param {number} radius
 * @param {number} turn How far the first corner is from the top, as a share of the circle.
 * @returns {Point[]}
 */
export function polygonCorners(count, radius, turn) {
  const angles = Array.from({ length: count }, (_, nth) => (nth / count + turn) * 2 * Math.PI);
  return angles.map((angle) => [Math.sin(angle) * radius, -Math.cos(angle) * radius]);
}
