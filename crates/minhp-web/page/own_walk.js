// The user walks the level. The solver judges every move.

import { byId, element, inputById } from "../../minhp-draw/viewer/dom.js";
import { healthText, placeText } from "../../minhp-draw/viewer/sentences.js";

/** @type {Record<string, string>} */
const KEY_STEPS = { ArrowRight: "R", ArrowDown: "D", ArrowLeft: "L", ArrowUp: "U" };
/** @type {Record<string, string>} */
const STEP_WORDS = { R: "→ Right", D: "↓ Down", L: "← Left", U: "↑ Up" };

export class OwnWalk {
  /** The first is the start. */
  stops = /** @type {(WalkReport & {step: string})[]} */ ([]);

  /**
   * @param {import("../../minhp-draw/viewer/viewer.js").Viewer} viewer
   * @param {import("./engine.js").Engine} engine
   * @param {(job: () => Promise<void> | void) => void} enqueue
   */
  constructor(viewer, engine, enqueue) {
    this.viewer = viewer;
    this.engine = engine;
    this.enqueue = enqueue;
    byId("walk-restart").onclick = () => enqueue(() => this.restart());
    byId("walk-back").onclick = () => this.takeBack();
  }

  async restart() {
    this.stops = [];
    await this.take("");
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
    const steps = [...this.stops.map((stop) => stop.step), step].join(" ");
    /** @type {WalkReport} */
    const report = await this.engine.ask({ ask: "walk", health: String(this.viewer.health), steps });
    if (!report.obstacle || !last) this.stops.push({ ...report, step });
    this.render(report.obstacle ? `You cannot go there: ${report.obstacle}.` : "");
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
    const [last, moves, lost] = [stops[stops.length - 1], stops.length - 1, stops.findIndex((stop) => stop.isHopeless)];
    const [health, place] = [healthText(viewer.view, last), placeText(viewer.view, last.cell)];
    const isOver = last.isDead || last.hasArrived;
    const state = last.isDead ? "You died" : last.hasArrived ? "You arrived" : "You are";
    byId("walk-state").textContent =
      `${refusal} ${state} at ${place} with ${health}, after ${moves} ${moves === 1 ? "move" : "moves"}.`;
    byId("walk-state").className = last.isDead ? "bad" : last.hasArrived ? "good" : "";
    const blame =
      lost > 0
        ? `Move ${lost}, to ${placeText(viewer.view, stops[lost].cell)}, made it hopeless.`
        : "It was hopeless from the start: no route arrives with this health.";
    byId("walk-hope").textContent = lost < 0 ? "" : blame;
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
      frames: lost > 0 ? [stops[lost].cell] : [],
    };
    viewer.board.reveal(last.cell);
    viewer.render();
  }
}
