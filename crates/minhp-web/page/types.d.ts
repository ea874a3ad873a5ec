/** All that the user has made. A link holds one, and undo goes back to one. */
interface Work {
  /** The level's file: one of `files`, or else `text`. */
  name: string;
  text: string;
  rules: string;
  /** Dropped files, in base64. */
  files: Record<string, string>;
  case: number;
  /** Whether every file that is a level counts, and not only `name`. Links of version 2 lack what follows. */
  isWhole?: boolean;
  /** How files are read, by the names of the command's options. */
  reading?: Record<string, string>;
  /** Whether the rules came without a level, and are kept for the next. */
  isWaiting?: boolean;
  /** Files that were dropped and not kept, such as images. */
  skipped?: string[];
  /** What the change that made it could not keep. */
  losses?: string[];
}

/** What became of the files. */
interface Listing {
  levels: string[];
  /** The paths by which levels refer to other files. */
  references: string[];
  cases: string[];
  /** The one that is chosen: its file, if there are others, its number in that from 0, and how many that holds. */
  chosen: { file: string | null; references: string[]; case: number; count: number } | null;
  notes: string[];
}

interface Loaded {
  view: View;
  about: { listing: Listing; isExact: boolean; whyFixed: string | null };
}

interface WalkReport {
  cell: number;
  health: string;
  beforeRefill: string | null;
  hasArrived: boolean;
  isDead: boolean;
  obstacle: string | null;
  /** null if that is not settled. */
  canArrive: boolean | null;
  keys: Keys;
  usedUp: number[];
  /** The next that must be entered, if any. */
  waypoint: number | null;
  ways: [step: string, cell: number][];
}

/** A room of the user's walk, with the step into it, and whether it has had a thorough search. */
type Stop = WalkReport & { step: string; isSearched?: boolean };

/** What wasm-bindgen defines in a worker. */
declare const wasm_bindgen: {
  initSync(options: { module: WebAssembly.Module }): void;
  Desk: new () => { add_file(name: string, bytes: Uint8Array): void; reply(request: string): string };
};
