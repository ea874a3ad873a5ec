/** All that the user has made. A link holds one, and undo goes back to one. */
interface Work {
  /** The level's file: one of `files`, or else `text`. */
  name: string;
  text: string;
  rules: string;
  /** Dropped files, in base64. */
  files: Record<string, string>;
  case: number;
}

interface Loaded {
  view: View;
  about: { notes: string[]; cases: string[]; isExact: boolean; whyFixed: string | null };
}

interface WalkReport {
  cell: number;
  health: string;
  beforeRefill: string | null;
  hasArrived: boolean;
  isDead: boolean;
  obstacle: string | null;
  isHopeless: boolean;
  ways: [step: string, cell: number][];
}

/** What wasm-bindgen defines in a worker. */
declare const wasm_bindgen: {
  initSync(options: { module: WebAssembly.Module }): void;
  Desk: new () => { add_file(name: string, bytes: Uint8Array): void; reply(request: string): string };
};
