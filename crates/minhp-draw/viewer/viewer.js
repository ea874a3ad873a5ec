// Holds what the user has chosen, and keeps all of the page in step with it.

import { amountText, healthWord, largest, parseHealth, quantityText, smallest } from "./amounts.js";
import { Board } from "./board.js";
import { paintChart } from "./chart.js";
import { byId, darkScheme, element, inputById, setTexts } from "./dom.js";
import { showLegend } from "./legend.js";
import {
  derivation,
  findPlace,
  healthText,
  keysSentence,
  outcomeSentence,
  placeText,
  roomSentences,
} from "./sentences.js";
import { bestWayOn, keysAfter, tightestOf, walkWith } from "./walks.js";

/** @type {Record<string, [rows: number, cols: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SLIDER_STEPS = 1000n;
/** Rooms of so many pixels show their value and their need. */
const CLOSE_UP = 40;

export class Viewer {
  /** The one starting health. It follows the need until the user sets it. */
  chosenHealth = /** @type {bigint | null} */ (null);
  tradeoff = /** @type {number | null} */ (null);
  /** A route for the chosen health, which takes the place of the level's own until that health changes. */
  otherRoute = /** @type {RouteData | null} */ (null);
  position = 0;
  timer = 0;
  /** How many cells of the table are worked out; null unless it is being filled. */
  filled = /** @type {number | null} */ (null);
  pointed = /** @type {number | null} */ (null);
  pinned = /** @type {number | null} */ (null);
  walk = /** @type {Walk | null} */ (null);
  tightest = /** @type {ReturnType<typeof tightestOf>} */ (null);
  /** What the buttons of places say. They are made anew only when that changes, to keep the focus. */
  spotsShown = "";
  /** Takes the place of the route while the user walks. */
  ownWalk = /** @type {Pick<Overlay, "line" | "walker" | "frames" | "usedUp"> | null} */ (null);

  /** These let a page take over clicks and keys, by returning true. */
  onPick = (/** @type {number} */ _cell) => false;
  onKey = (/** @type {KeyboardEvent} */ _event) => false;
  onHealth = () => {};

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.board = new Board(
      view,
      () => this.overlay(),
      (cell, isClick) => this.point(cell, isClick),
    );
    this.listen();
    this.show(view);
  }

  get health() {
    return this.chosenHealth ?? BigInt(this.view.tripHealth ?? this.view.need ?? this.view.cap ?? this.view.floor);
  }

  /** What the walker really starts with. */
  get cappedHealth() {
    return this.view.cap === null ? this.health : smallest(this.health, BigInt(this.view.cap));
  }

  get route() {
    return this.otherRoute ?? (this.tradeoff === null ? this.view.route : this.view.tradeoffs[this.tradeoff].route);
  }

  /** @param {View} view */
  show(view) {
    if (view.board.cols !== this.view.board.cols || view.cells.kinds.length !== this.view.cells.kinds.length) {
      this.pinned = this.pointed = null;
    }
    if (String(view.unit) !== String(this.view.unit)) this.chosenHealth = null;
    Object.assign(this, { view, tradeoff: null, otherRoute: null, filled: null });
    byId("headline").textContent = view.headline;
    byId("health-label").textContent = view.chargeUnit ? `Charge in ${view.chargeUnit}` : "Starting health";
    setTexts("rules", "li", view.rules);
    setTexts("remarks", "p", view.remarks);
    inputById("place").placeholder = view.board.graph ? "node" : view.board.maps.length > 1 ? "map:row,col" : "row,col";
    setTexts("itinerary", "p", view.itinerary);
    const isUnplaced = view.board.graph?.points.length === 0;
    byId("stage").classList.toggle("unplaced", isUnplaced);
    byId("no-picture").hidden = !isUnplaced;
    if (isUnplaced) this.pinned ??= view.start;
    byId("fill-panel").hidden = !view.isClassic;
    byId("tradeoff-panel").hidden = view.tradeoffs.length < 2;
    byId("tradeoff-count").textContent =
      view.tradeoffCount > view.tradeoffs.length ? `These are ${view.tradeoffs.length} of ${view.tradeoffCount}.` : "";
    const buttons = view.tradeoffs.map(({ health, endHealth }, nth) => {
      const onclick = () => {
        this.tradeoff = nth;
        this.setHealth(BigInt(health));
      };
      return element("button", { onclick }, `${amountText(view, health)} arrives with ${amountText(view, endHealth)}`);
    });
    byId("tradeoffs").replaceChildren(...buttons);
    showLegend(view);
    this.board.show(view);
    this.startOver();
  }

  /** @param {bigint | null} health */
  setHealth(health) {
    Object.assign(this, { chosenHealth: health, otherRoute: null });
    this.startOver();
    const last = this.walk?.stops.at(-1);
    if (last && this.walk?.dies && !this.ownWalk) this.board.reveal(last.cell);
    this.onHealth();
  }

  /** @param {RouteData | null} route */
  showRoute(route) {
    Object.assign(this, { otherRoute: route, tradeoff: null });
    this.startOver();
  }

  /** @param {number} cell */
  goTo(cell) {
    this.board.zoom(Math.max(1, CLOSE_UP / this.board.camera.scale));
    this.pin(cell);
  }

  startOver() {
    this.walk = this.route?.visits ? walkWith(this.view, this.route, this.health) : null;
    this.tightest = tightestOf(this.route, this.walk);
    this.seek(this.walk?.dies ? this.walk.stops.length - 1 : 0);
  }

  /** The healths that the slider spans, and its steps. */
  sliderRange() {
    const { floor, cap, need, tripHealth, tradeoffs } = this.view;
    const [low, most] = [BigInt(floor), BigInt(tradeoffs.at(-1)?.health ?? tripHealth ?? need ?? floor)];
    const span = cap === null ? largest((most - low) * 2n, 10n) : largest(BigInt(cap) - low, 1n);
    return { low, span, steps: smallest(span, SLIDER_STEPS) };
  }

  listen() {
    const [typed, slid, place] = ["health", "health-slider", "place"].map(inputById);
    typed.oninput = () => {
      const health = parseHealth(this.view, typed.value);
      typed.setCustomValidity(health === null ? "Type a number from 0 up to 2^60, without commas." : "");
      if (health !== null) this.setHealth(health);
      else Object.assign(byId("outcome"), { textContent: typed.validationMessage, className: "bad" });
    };
    typed.onblur = () => {
      typed.setCustomValidity("");
      this.renderHealth();
    };
    slid.oninput = () => {
      const { low, span, steps } = this.sliderRange();
      this.setHealth(low + (span * BigInt(slid.value)) / steps);
    };
    byId("use-need").onclick = () => {
      this.tradeoff = null;
      this.setHealth(null);
    };
    byId("play").onclick = () => (this.timer ? this.seek(this.position) : this.play());
    byId("move").oninput = () => this.seek(inputById("move").valueAsNumber);
    byId("fill-back").onclick = () => this.fill((this.filled ?? 0) - 1);
    byId("fill-next").onclick = () => this.fill((this.filled ?? 0) + 1);
    byId("filled").oninput = () => this.fill(inputById("filled").valueAsNumber);
    byId("fill-toggle").onclick = () => this.fill(this.filled === null ? 0 : null);
    byId("dismiss").onclick = () => this.pin(null);
    place.oninput = () => place.setCustomValidity("");
    byId("go-to").onsubmit = (event) => {
      event.preventDefault();
      const cell = findPlace(this.view, place.value);
      place.setCustomValidity(cell === null ? `There is no such room. Type it as ${place.placeholder}.` : "");
      if (place.reportValidity() && cell !== null) this.goTo(cell);
    };
    this.board.canvas.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && (this.onKey(event) || this.press(event)))
        event.preventDefault();
    };
    addEventListener("keydown", (event) => event.key === "Escape" && this.pin(null));
    // A browser may put back what the controls held when the page was left.
    for (const change of ["pageshow", "resize"]) addEventListener(change, () => this.render());
    darkScheme.addEventListener("change", () => {
      showLegend(this.view);
      this.render();
    });
  }

  /** @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    const [{ rows, cols }, cell] = [this.view.board, this.pinned ?? this.view.start];
    if (key in ARROWS) {
      const stride = this.pinned === null ? 0 : shiftKey ? 10 : 1;
      const moved = this.board.geometry.rowAndCol(cell).map((at, axis) => at + ARROWS[key][axis] * stride);
      const [row, col] = moved.map((at, axis) => Math.min(Math.max(at, 0), [rows, cols][axis] - 1));
      this.pin(row * cols + col);
    } else if (key === "Enter" || key === " ") this.onPick(cell);
    else if ("+=-".includes(key)) this.board.zoom(key === "-" ? 1 / 1.5 : 1.5);
    else return false;
    return true;
  }

  /**
   * @param {number | null} cell
   * @param {boolean} isClick
   */
  point(cell, isClick) {
    if (isClick) {
      if (cell === null || !this.onPick(cell)) this.pin(cell === this.pinned ? null : cell);
    } else if (cell !== this.pointed) {
      this.pointed = cell;
      this.renderRoom();
    }
  }

  /** @param {number | null} cell */
  pin(cell) {
    Object.assign(this, { pinned: cell, pointed: null });
    if (cell !== null) this.board.reveal(cell);
    this.renderRoom();
  }

  /** @param {number} position */
  seek(position) {
    clearInterval(this.timer);
    Object.assign(this, { timer: 0, position: Math.min(position, (this.walk?.stops.length ?? 1) - 1) });
    this.render();
  }

  play() {
    const stops = this.walk?.stops ?? [];
    const last = stops.length - 1;
    const stride = Math.ceil(last / 300);
    if (this.position >= last) this.position = 0;
    this.filled = null;
    const advance = () => {
      this.position = Math.min(this.position + stride, last);
      this.board.reveal(stops[this.position].cell);
      if (this.position === last) this.seek(last);
      else this.render();
    };
    this.timer = setInterval(advance, Math.min(Math.max(6000 / (last + 1), 30), 450));
    this.render();
  }

  /** @param {number | null} filled */
  fill(filled) {
    const count = this.view.cells.kinds.length;
    this.filled = filled === null ? null : Math.min(Math.max(filled, 0), count);
    this.seek(this.position);
    if (this.filled === null) return;
    this.board.zoom(Math.max(1, CLOSE_UP / this.board.camera.scale));
    // The rooms to the right and below are part of the step.
    this.board.reveal(Math.min(count - this.filled, count - 1), 1.5);
    byId("fill-panel").scrollIntoView({ block: "nearest" });
  }

  /** @returns {Overlay} */
  overlay() {
    const { view, walk, filled, route } = this;
    const cursor = this.pinned ?? this.pointed;
    const bare = {
      line: [],
      shape: null,
      loops: [],
      trail: [],
      frames: [],
      cursor,
      tightest: null,
      usedUp: [],
      walker: null,
      health: null,
      firstFilled: 0,
    };
    if (this.ownWalk) return { ...bare, ...this.ownWalk, firstFilled: view.cells.kinds.length };
    if (filled !== null) {
      const cell = view.cells.kinds.length - filled;
      return {
        ...bare,
        firstFilled: cell,
        cursor: filled ? cell : null,
        frames: filled ? derivation(view, cell).sources : [],
      };
    }
    const isDead = walk?.dies === true && this.position === walk.stops.length - 1;
    return {
      ...bare,
      line: route?.line ?? [],
      shape: route?.shape ?? null,
      loops: route?.loops ?? [],
      tightest: this.tightest?.cell ?? null,
      trail: cursor === null ? [] : bestWayOn(view, cursor).cells,
      walker:
        walk && (this.position > 0 || isDead || this.timer) ? { cell: walk.stops[this.position].cell, isDead } : null,
      health: walk ? this.health : null,
    };
  }

  render() {
    this.renderHealth();
    this.renderSpots();
    this.renderRoute();
    this.renderFilling();
    this.renderRoom();
  }

  renderHealth() {
    const [{ view, walk, health }, typed] = [this, inputById("health")];
    const { low, span, steps } = this.sliderRange();
    byId("health-panel").hidden = !walk && !this.ownWalk;
    if (document.activeElement !== typed || parseHealth(view, typed.value) !== health)
      typed.value = amountText(view, health);
    Object.assign(inputById("health-slider"), { max: steps, value: ((health - low) * steps + span - 1n) / span });
    byId("health-slider").ariaValueText = amountText(view, health);
    inputById("use-need").disabled = this.chosenHealth === null;
    const outcome = walk && !this.ownWalk ? outcomeSentence(view, walk, health) : "";
    const isCut = view.cap !== null && health > BigInt(view.cap);
    byId("outcome").textContent =
      `${outcome}${isCut ? ` What is above the cap of ${quantityText(view, this.cappedHealth)} is lost at once.` : ""}`;
    byId("outcome").className = walk?.dies ? "bad" : "good";
  }

  /** The places that explain the walk, each with what to call it and what to add. */
  spots() {
    const { view, walk, tightest, route } = this;
    const spots = /** @type {[string, number, string][]} */ ([]);
    if (tightest) {
      spots.push([
        "Tightest",
        tightest.cell,
        tightest.health === null ? "" : `, with ${quantityText(view, tightest.health)}`,
      ]);
    }
    if (walk?.dies) spots.push([view.chargeUnit ? "Runs out" : "Dies", walk.stops[walk.stops.length - 1].cell, ""]);
    const isTooHard = walk?.dies && view.atLeast !== null && this.health < BigInt(view.atLeast);
    if (view.blocker !== null && walk?.dies !== false) spots.push(["Blocker", view.blocker, ""]);
    else if (isTooHard && route?.hardest && route === view.route) {
      spots.push(["Blocker", route.hardest[0], `, which takes ${quantityText(view, route.hardest[1])}`]);
    }
    return this.ownWalk ? [] : spots;
  }

  renderSpots() {
    const spots = this.spots().map(([name, cell, more]) => ({
      cell,
      text: `${name} at ${placeText(this.view, cell)}${more}`,
    }));
    if (JSON.stringify(spots) === this.spotsShown) return;
    this.spotsShown = JSON.stringify(spots);
    byId("spots").replaceChildren(
      ...spots.map(({ cell, text }) => element("button", { onclick: () => this.goTo(cell) }, text)),
    );
  }

  renderRoute() {
    const { view, walk, route, position } = this;
    byId("route-panel").hidden = !route || this.ownWalk !== null;
    byId("player").hidden = !walk;
    byId("chart").hidden = route?.tightest === null;
    byId("events").hidden = view.itinerary.length === 0 || route !== view.route;
    byId("route-text").textContent = route?.text || "No move is needed.";
    byId("play").textContent = this.timer ? "Pause" : "Play";
    for (const [nth, button] of [...byId("tradeoffs").children].entries())
      button.ariaPressed = String(nth === this.tradeoff);
    if (!walk || !route) return;
    const [stop, length] = [walk.stops[position], route?.visits?.at(-1)?.[1]];
    const end = position < walk.stops.length - 1 ? "" : walk.dies ? " Dead." : " Arrived.";
    Object.assign(inputById("move"), { max: walk.stops.length - 1, value: position });
    byId("visit").textContent =
      `Move ${stop.step} of ${length}, ${placeText(view, stop.cell)}: ${healthWord(view)} ${healthText(view, stop)}.${end}`;
    byId("in-hand").textContent = keysSentence(keysAfter(view, route, stop.step));
    paintChart(view, walk, position, route?.visits?.at(-1)?.[5] || Number(length));
  }

  renderFilling() {
    const [{ view, filled }, count] = [this, this.view.cells.kinds.length];
    byId("fill-toggle").textContent = filled === null ? "Fill the table step by step" : "Back to the route";
    byId("filling").hidden = filled === null;
    Object.assign(inputById("filled"), { max: count, value: filled ?? 0 });
    byId("formula").textContent = filled
      ? derivation(view, count - filled).text
      : "The table is empty. It fills from the goal backwards.";
  }

  renderRoom() {
    const [cell, card] = [this.pinned ?? (this.filled === null && !this.ownWalk ? this.pointed : null), byId("room")];
    this.board.repaint();
    card.hidden = cell === null;
    if (cell === null) return;
    const place = placeText(this.view, cell);
    byId("room-place").textContent = this.view.board.maps.length > 1 ? place : place[0].toUpperCase() + place.slice(1);
    setTexts("room-details", "p", roomSentences(this.view, cell));
    card.classList.toggle("pinned", this.pinned !== null);
    // The card keeps clear of its room.
    card.classList.toggle(
      "above",
      cell < this.board.geometry.count && this.board.pointOf(cell)[1] > this.board.canvas.clientHeight / 2,
    );
  }
}
