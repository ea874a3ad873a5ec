// The user walks the level. The solver judges every move.

import { byId, element, inputById } from "../../minhp-draw/viewer/dom.js";
import { healthText, keysSentence, placeText } from "../../minhp-draw/viewer/sentences.js";
import { blamedStop, hopeBounds, hopeSentence, nextToSearch } from "./hope.js";

/** @type {Record<string, string>} */
const KEY_STEPS = { ArrowRight: "R", ArrowDown: "D", ArrowLeft: "L", ArrowUp: "U" };
/** @type {Record<string, string>} */
const STEP_WORDS = { R: "→ Right", D: "↓ Down", L: "← Left", U: "↑ Up" };

export class OwnWalk {
  /** The first is the start. There are none unless the user walks. */
  stops = /** @type {Stop[]} */ ([]);
  health = 0n;
  /** The stop that is being searched. */
  searched = /** @type {Stop | undefined} */ (undefined);

  /**
   * @param {import("../../minhp-draw/viewer/viewer.js").Viewer} viewer
   * @param {import("./engine.js").Engine} engine
   * @param {(request: object) => Promise<WalkReport>} search Takes its time, and drops an earlier request.
   * @param {(job: () => Promise<void> | void) => void} enqueue
   */
  constructor(viewer, engine, search, enqueue) {
    this.viewer = viewer;
    this.engine = engine;
    this.search = search;
    this.enqueue = enqueue;
    byId("walk-restart").onclick = () => enqueue(() => this.restart());
    byId("walk-back").onclick = () => this.takeBack();
  }

  async restart() {
    Object.assign(this, { stops: [], health: this.viewer.cappedHealth });
    await this.take("");
  }

  end() {
    this.stops = [];
    this.viewer.ownWalk = null;
  }

  /**
   * @param {{step: string}[]} stops
   * @param {boolean} thorough
   */
  request(stops, thorough) {
    return { ask: "walk", health: String(this.health), steps: stops.map((stop) => stop.step).join(" "), thorough };
  }

  /** @param {Stop | undefined} stop One whose hope the quick search has left open. */
  async settle(stop) {
    if (!stop || stop === this.searched) return;
    this.searched = stop;
    const request = this.request(this.stops.slice(0, this.stops.indexOf(stop) + 1), true);
    const report = await this.search(request).catch(() => null);
    if (stop !== this.searched) return;
    Object.assign(stop, { canArrive: report?.canArrive ?? null, isSearched: true });
    this.enqueue(() => this.render());
  }

  takeBack() {
    this.enqueue(() => {
      if (this.stops.length > 1) this.stops.pop();
      this.render();
    });
  }

  /** @param {string} step */
  async take(step) {
    const last = this.stops.at(-1);
    if (last?.isDead || last?.hasArrived) return;
    if (last && !last.ways.some(([name]) => name === step)) return this.render("You cannot go that way.");
    /** @type {WalkReport} */
    const report = await this.engine.ask(this.request([...this.stops, { step }], false));
    if (!report.obstacle || !last) this.stops.push({ ...report, step });
    this.render(report.obstacle ? `That move ${report.obstacle}.` : "");
  }

  /** @param {number} cell */
  goTo(cell) {
    this.enqueue(() => this.take(this.stops.at(-1)?.ways.find((way) => way[1] === cell)?.[0] ?? ""));
    return true;
  }

  /** @param {KeyboardEvent} event */
  press({ key }) {
    if (key === "Backspace") this.takeBack();
    if (key in KEY_STEPS) this.enqueue(() => this.take(KEY_STEPS[key]));
    return key === "Backspace" || key in KEY_STEPS;
  }

  render(refusal = "") {
    const { viewer, stops } = this;
    const [last, moves] = [stops.at(-1), stops.length - 1];
    if (!last) return;
    const bounds = hopeBounds(viewer.view, stops, this.health);
    const [health, place] = [healthText(viewer.view, last), placeText(viewer.view, last.cell)];
    const isOver = last.isDead || last.hasArrived;
    const state = last.isDead ? "You died" : last.hasArrived ? "You arrived" : "You are";
    const next =
      last.waypoint === null || isOver ? "" : ` The next waypoint is ${placeText(viewer.view, last.waypoint)}.`;
    byId("walk-state").textContent =
      `${refusal} ${state} at ${place} with ${health}, after ${moves} ${moves === 1 ? "move" : "moves"}.${next}`;
    byId("walk-state").className = last.isDead ? "bad" : last.hasArrived ? "good" : "";
    byId("walk-keys").textContent = keysSentence(last.keys);
    byId("walk-hope").textContent = hopeSentence(viewer.view, stops, bounds);
    this.settle(nextToSearch(stops, bounds));
    const blamed = blamedStop(stops, bounds);
    inputById("walk-back").disabled = moves === 0;
    const hadFocus = byId("walk-ways").contains(document.activeElement);
    const buttons = (isOver ? [] : last.ways).map(([step]) =>
      element("button", { onclick: () => this.enqueue(() => this.take(step)) }, STEP_WORDS[step] ?? step),
    );
    byId("walk-ways").replaceChildren(...buttons);
    if (hadFocus) byId("board").focus();
    viewer.ownWalk = {
      line: stops.map((stop) => [stop.cell, stop.step.startsWith("@")]),
      walker: { cell: last.cell, isDead: last.isDead },
      frames: blamed ? [blamed.cell] : [],
      usedUp: last.usedUp,
    };
    viewer.board.reveal(last.cell);
    viewer.render();
  }
}
