// The shape of what src/view.rs writes. A cell is `row * cols + col` of the board.

/** In whole units of the resolution. Amounts too large for a number come as text. */
type Amount = number | string;
type Point = [x: number, y: number];
type Rgb = [number, number, number];

interface Mark {
  letter: string;
  look: [corners: number, turn: number, reach: number, fill: Rgb, ink: Rgb];
  /** Whether it must be seen, however small the rooms are. */
  standsOut: boolean;
}

interface BoardData {
  rows: number;
  cols: number;
  /** The rows and columns of rooms in a cell: more than one where a level is drawn reduced. */
  span: [number, number];
  shape: "square" | "hexagon" | "diamond";
  byRow: boolean;
  shiftsOdd: boolean;
  maps: { name: string; at: [number, number]; size: [number, number] }[];
  graph: { names: string[]; roads: [from: number, to: number, line: Point[]][]; points: Point[] } | null;
  /** How long a cell is, or a unit of the nodes' square, and what that is in. */
  ground: [length: number, unit: string | null] | null;
  /** The relief's light, in percent. */
  shades: number[];
  marks: [cell: number, Mark][];
  tightest: Mark;
  legend: [name: string, Mark][];
  contents: Record<number, [lastingValue: number, sentences: string[]]>;
  /** The lists of entries of the rules that act on a room, and each cell's place among those. */
  origins: { lists: string[][]; cells: number[] } | null;
  links: [number, number][];
  /** Links between maps that are too many to draw, but for the room that is pointed at. */
  farLinks: [number, number][];
  fences: [number, number][];
  exits: [number, number][];
}

/** With the starting health H, a visit has `min(top, H + total)` on arrival. */
type Visit = [
  cell: number,
  step: string,
  total: Amount | null,
  top: Amount | null,
  refills: boolean,
  distance: number | null,
];
type Line = [cell: number, isEnteredByLink: boolean][];
type Keys = [name: string, held: number][];

interface RouteData {
  text: string;
  line: Line;
  /** In a graph, the same along the roads. */
  shape?: Point[] | null;
  visits: Visit[] | null;
  /** Where the keys in hand change. */
  keys: [step: string, name: string, held: number][];
  /** Both are null if nothing on the route hurts. The second hurts most up to the first. */
  tightest: number | null;
  hardest: [cell: number, damage: Amount] | null;
  loops: number[][];
}

interface View {
  headline: string;
  remarks: string[];
  itinerary: string[];
  rules: string[];
  unit: [numerator: number, decimals: number];
  /** With one, such as Wh, the page speaks of charge and not of health. */
  chargeUnit: string | null;
  board: BoardData;
  colorBy: "need" | "value";
  colorWords: [meaning: string, withoutColor: string];
  colorRange: [number, number];
  isRange: boolean;
  blocker: number | null;
  isClassic: boolean;
  start: number;
  startingKeys: Keys;
  floor: Amount;
  cap: Amount | null;
  need: Amount | null;
  /** What the walker starts with, if the route is a trip. */
  tripHealth: Amount | null;
  atLeast: Amount | null;
  route: RouteData | null;
  tradeoffs: { health: Amount; endHealth: Amount; route: RouteData }[];
  tradeoffCount: number;
  cells: {
    /** `#` for a wall, a space outside the maps, `/` where there is no colour, else `.`. */
    kinds: string;
    values: (Amount | null)[];
    needs: (Amount | null)[];
    next: ([cell: number, move: string] | null)[];
    heights: (number | null)[];
  };
}

/** A route as it goes with one starting health. It ends where the walker dies. */
interface Walk {
  stops: { cell: number; step: string; along: number; health: bigint; beforeRefill: bigint | null }[];
  dies: boolean;
}

/** What lies on the board for the moment. */
interface Overlay {
  line: Line;
  shape: Point[] | null;
  loops: number[][];
  /** The best way on from the room that is pointed at. */
  trail: number[];
  frames: number[];
  cursor: number | null;
  tightest: number | null;
  /** What lay in these rooms is gone. */
  usedUp: number[];
  walker: { cell: number; isDead: boolean } | null;
  /** Rooms that need more than this are faded. */
  health: bigint | null;
  /** The needs of cells before this one are not worked out yet. */
  firstFilled: number;
}
