// Ties the viewer, the workers and the user's work together.

import { byId, element, inputById, setTexts } from "../../minhp-draw/viewer/dom.js";
import { Viewer } from "../../minhp-draw/viewer/viewer.js";
import { gunzip } from "./bytes.js";
import { EditPanel } from "./edit_panel.js";
import { Engine } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import { FilesPanel } from "./files_panel.js";
import { OwnWalk } from "./own_walk.js";
import { listenToRules, showRules } from "./rules_form.js";
import { linkTo, saveLevel, saveRules, usedPart } from "./saving.js";
import { Steps } from "./steps.js";
import { exampleOf, workOfFiles, workOfLink, workOfPaste, workOfText } from "./work.js";

const MODES = ["look", "edit", "walk", "text"];
/** @type {Listing} */
const NO_LISTING = { levels: [], references: [], cases: [], chosen: null, notes: [] };

/** @param {unknown} error */
function showError(error) {
  byId("error").textContent = error ? `error: ${error instanceof Error ? error.message : error}` : "";
  if (error) byId("error").scrollIntoView({ block: "nearest" });
}

class Playground {
  steps = new Steps([workOfText(EXAMPLES[0].text)]);
  mode = "look";
  /** Why the level that is shown cannot be edited in place, if it cannot. */
  whyFixed = /** @type {string | null} */ (null);
  listing = NO_LISTING;
  /** The work that is shown. It is the present one, unless that has an error. */
  shown = this.work;
  shownListing = NO_LISTING;
  /** It runs while the address and the tab's history are out of date. */
  keepTimer = 0;
  queue = Promise.resolve();
  jobs = 0;
  /** How often the shortest route was asked for. Only the last answer counts. */
  questions = 0;

  /**
   * @param {Engine[]} engines The first answers at once, with bounds if it must. The second takes over
   *   from there, and the third answers questions about the level.
   * @param {Loaded} first
   */
  constructor([quick, searcher, helper], first) {
    this.quick = quick;
    this.searcher = searcher;
    this.helper = helper;
    this.viewer = new Viewer(first.view);
    this.walk = new OwnWalk(
      this.viewer,
      quick,
      (request) => helper.askAbout(this.shown, request),
      (job) => this.enqueue(job),
    );
    this.files = new FilesPanel((rewrite) => this.change(rewrite));
    this.tools = new EditPanel(
      (edit) => this.edit(edit),
      (make) => this.open(make),
    );
    byId("panels").prepend(byId("own-panels"));
    byId("health-panel").append(byId("shortest-box"));
    this.listenToViewer();
    this.listenToChoices();
    this.listenToFiles();
    this.listenToSaving();
    this.setMode("look");
    this.showWork();
    this.enqueue(() => this.present(first));
    this.followLink();
    this.enqueue(() => document.body.classList.add("ready"));
  }

  get work() {
    return this.steps.work;
  }

  /**
   * Jobs run one after another, so each sees what the last has left.
   * @param {() => unknown} job
   */
  enqueue(job) {
    this.jobs++;
    byId("busy").hidden = false;
    const finish = () => {
      byId("busy").hidden = --this.jobs === 0;
    };
    this.queue = this.queue.then(job).catch(showError).then(finish);
  }

  /** @param {(work: Work) => Work | Promise<Work>} rewrite */
  change(rewrite) {
    this.enqueue(async () => {
      this.steps.add(await rewrite({ ...this.work, losses: [] }));
      await this.load();
    });
  }

  /**
   * A change to another level, for which the chosen health means nothing.
   * @param {(work: Work) => Work | Promise<Work>} rewrite
   */
  open(rewrite) {
    this.takeTyping();
    this.change((work) => {
      this.viewer.chosenHealth = null;
      this.files.chosen = "";
      return rewrite(work);
    });
  }

  /** Text that was just typed comes before what the user does next. */
  takeTyping() {
    if (this.files.typingTimer) this.files.takeTyping();
  }

  /** @param {number} by */
  travel(by) {
    this.takeTyping();
    this.enqueue(async () => {
      if (!this.steps.canGo(by)) return;
      this.steps.now += by;
      await this.load();
    });
  }

  async load() {
    for (const engine of [this.searcher, this.helper]) if (engine.waiting.length > 0) engine.stop();
    byId("searching").hidden = true;
    this.showWork();
    this.whyFixed = "Mend the error first, or undo it.";
    document.body.classList.add("stale");
    // Packing a link takes longer than solving, so it waits for a pause.
    clearTimeout(this.keepTimer);
    this.keepTimer = setTimeout(() => this.enqueue(() => this.keep()), 300);
    const loaded = await this.quick.load(this.work, false).catch((error) => {
      this.showListing(error.cause ?? NO_LISTING, false);
      if (!this.work.isWaiting || error.message.startsWith("rules.toml")) throw error;
      throw new Error("these rules do not fit the example\n  help: paste or drop the level that they are for");
    });
    await this.present(loaded);
  }

  showWork() {
    const { rules, losses = [] } = this.work;
    this.files.showTexts(this.work);
    inputById("examples").value = String(exampleOf(this.work));
    byId("lesson").textContent = EXAMPLES[exampleOf(this.work)]?.lesson ?? "";
    byId("copied").textContent = "";
    setTexts("losses", "p", losses.length > 0 ? [`${losses.join(" ")} Undo brings all back.`] : []);
    inputById("undo").disabled = !this.steps.canGo(-1);
    inputById("redo").disabled = !this.steps.canGo(1);
    showRules(rules);
  }

  /**
   * @param {Listing} listing
   * @param {boolean} hasLoaded
   */
  showListing(listing, hasLoaded) {
    this.listing = listing;
    setTexts("notes", "p", [...this.files.showFiles(this.work, listing, hasLoaded), ...listing.notes]);
    byId("cases").hidden = listing.cases.length < 2;
    byId("cases").replaceChildren(
      ...listing.cases.map((name, nth) => element("option", { selected: nth === this.work.case }, name)),
    );
  }

  /**
   * @param {Loaded} loaded
   * @param {boolean} isNew False if a search has only narrowed the level that is shown.
   */
  async present({ view, about }, isNew = true) {
    const { viewer, walk } = this;
    const isUnderWay = !isNew && walk.stops.length > 1;
    // The health follows the need, but not once a walk has begun with it.
    if (isUnderWay) viewer.chosenHealth ??= walk.health;
    showError(null);
    document.body.classList.remove("stale");
    Object.assign(this, { whyFixed: about.whyFixed, shown: this.work, shownListing: about.listing });
    viewer.show(view);
    byId("shortest-words").textContent = "";
    this.showListing(about.listing, true);
    this.tools.showSize(view.board);
    byId("searching").hidden = about.isExact || !isNew;
    if (!about.isExact && isNew) this.search();
    if (isUnderWay) walk.render();
    else if (this.mode === "walk") await walk.restart();
  }

  /** Puts the level that is shown into the address, if it fits, and the steps around it into the tab's history. */
  async keep() {
    clearTimeout(this.keepTimer);
    const link = await linkTo(usedPart(this.shown, this.shownListing));
    this.steps.keep(this.shown, link ?? location.href.split("#")[0]);
    this.keepTimer = 0;
    return link !== null;
  }

  followLink() {
    const [{ hash }, kept, isBehind] = [location, Steps.kept(), history.state?.isBehind];
    this.enqueue(async () => {
      const linked = kept ? null : await workOfLink(hash);
      if (!kept && !linked) return;
      this.viewer.chosenHealth = null;
      if (linked && document.body.classList.contains("ready")) this.steps.add(linked);
      else this.steps = kept ?? new Steps(linked ? [linked] : []);
      await this.load();
      const rest = this.steps.canGo(1)
        ? "Redo brings back what came after it."
        : "What came after it was too large to keep.";
      setTexts("losses", "p", isBehind ? [`This is the last level that loaded. ${rest}`] : []);
    });
  }

  search() {
    const work = this.work;
    this.searcher.onBounds = (bounds) => {
      byId("headline").textContent = `This level needs ${bounds}`;
    };
    this.searcher.load(work, true).then(
      (loaded) => this.enqueue(() => (work === this.work ? this.present(loaded, false) : undefined)),
      () => {
        // The route for any closer bounds is lost with the search.
        if (work !== this.work) return;
        byId("searching").hidden = true;
        byId("headline").textContent = this.viewer.view.headline;
      },
    );
  }

  async findShortest() {
    const { viewer, shown } = this;
    const [health, question] = [viewer.health, ++this.questions];
    const isStillAsked = () => question === this.questions && shown === this.shown && health === viewer.health;
    byId("shortest-words").textContent = "Searching…";
    const request = { ask: "shortest", health: String(viewer.cappedHealth) };
    const found = await this.helper
      .askAbout(shown, request)
      .catch((error) => ({ route: null, words: `No route was found: ${error.message}.` }));
    if (!isStillAsked()) return;
    byId("shortest-words").textContent = found.words;
    viewer.showRoute(found.route);
  }

  /** @param {object} edit */
  edit(edit) {
    this.change(async () => {
      if (this.whyFixed) throw new Error(this.whyFixed);
      const { text, rules, losses } = await this.quick.ask({ ask: "edit", edit });
      return { ...workOfText(text, rules), losses };
    });
  }

  /** @param {string} mode */
  setMode(mode) {
    this.mode = mode;
    for (const name of MODES) {
      byId(`mode-${name}`).ariaPressed = String(name === mode);
      byId(`${name}-panel`).hidden = name !== mode;
    }
    byId("shortest-box").hidden = mode === "walk";
    byId("panels").scrollTop = 0;
    if (mode === "walk" || mode === "edit") byId("board").focus();
    this.enqueue(() => {
      // An error of the level stays until it is mended. That of a tool does not.
      if (this.shown === this.work && document.body.classList.contains("ready")) showError(null);
      this.walk.end();
      this.viewer.pin(null);
      return mode === "walk" ? this.walk.restart() : this.viewer.fill(null);
    });
  }

  listenToViewer() {
    const { viewer, walk } = this;
    for (const mode of MODES) byId(`mode-${mode}`).onclick = () => this.setMode(mode);
    viewer.onHealth = () => {
      byId("shortest-words").textContent = "";
      if (this.mode === "walk") this.enqueue(() => walk.restart());
    };
    viewer.onKey = (event) => this.mode === "walk" && walk.press(event);
    viewer.onPick = (cell) => {
      if (this.mode === "walk") return walk.goTo(cell);
      if (this.mode === "edit") this.tools.useAt(viewer.board.geometry.rowAndCol(cell));
      return this.mode === "edit";
    };
    // The arrow keys go on walking after a button was pressed.
    addEventListener("keydown", (event) => {
      const isFree = !event.defaultPrevented && !isTypedInto(event) && !(event.target instanceof HTMLSelectElement);
      if (isFree && !event.ctrlKey && !event.metaKey && !event.altKey && viewer.onKey(event)) event.preventDefault();
    });
    byId("health").onkeydown = ({ key }) => {
      if (key === "Enter" && this.mode === "walk") byId("board").focus();
    };
    byId("stop").onclick = () => this.searcher.stop();
    byId("shortest").onclick = () => this.findShortest();
  }

  listenToChoices() {
    listenToRules((rewrite) => this.change((work) => ({ ...work, rules: rewrite(work.rules) })));
    byId("undo").onclick = () => this.travel(-1);
    byId("redo").onclick = () => this.travel(1);
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTypedInto(event)) return;
      if (this.mode !== "walk") this.travel(event.shiftKey ? 1 : -1);
      else if (!event.shiftKey) this.walk.takeBack();
    });
    byId("cases").onchange = () => {
      const nth = /** @type {HTMLSelectElement} */ (byId("cases")).selectedIndex;
      this.open((work) => ({ ...work, case: nth }));
    };
    byId("examples").append(...EXAMPLES.map(({ title }, nth) => element("option", { value: String(nth) }, title)));
    byId("examples").onchange = () => {
      const { text, rules } = EXAMPLES[Number(inputById("examples").value)];
      this.open(() => workOfText(text, rules));
      if (this.mode === "walk") byId("board").focus();
    };
    byId("draft").onclick = () =>
      this.change(async ({ files, ...work }) => {
        const { rules } = await this.quick.ask({ ask: "draft", work: { ...work, rules: "" } }, files);
        return { ...work, files, rules, losses: work.rules.trim() ? ["The draft has replaced the rules."] : [] };
      });
  }

  listenToFiles() {
    /** @param {FileList | null | undefined} list */
    const take = (list) => {
      const files = [...(list ?? [])];
      if (files.length > 0) this.open((work) => workOfFiles(files, work, byId("error").textContent ?? ""));
    };
    byId("open").onclick = () => byId("files").click();
    byId("files").onchange = () => {
      take(inputById("files").files);
      inputById("files").value = "";
    };
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      take(event.dataTransfer?.files);
    });
    addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text");
      if (text && !isTypedInto(event)) this.open((work) => workOfPaste(text, work));
    });
    addEventListener("hashchange", () => this.followLink());
  }

  listenToSaving() {
    /** @param {() => Promise<string> | string} job Returns what to say. */
    const report = (job) => {
      this.takeTyping();
      this.enqueue(async () => {
        byId("copied").textContent = await job();
      });
    };
    byId("save-level").onclick = () =>
      report(async () => `Saved: ${(await saveLevel(this.work, this.listing)).join(", ")}.`);
    byId("save-rules").onclick = () => {
      this.takeTyping();
      this.enqueue(() => saveRules(this.work, this.listing));
    };
    addEventListener("beforeunload", () => {
      if (!document.body.classList.contains("ready")) return;
      if (this.files.typingTimer) this.steps.add(this.files.typedInto(this.work));
      this.steps.keep(this.shown, location.href);
    });
    byId("copy-link").onclick = () => report(() => this.copyLink());
  }

  async copyLink() {
    if (this.shown !== this.work) return "No link was copied. Mend the error first, or save the files.";
    if (!(await this.keep())) return "This level is too large for a link. Save its files instead.";
    const copied = Promise.resolve().then(() => navigator.clipboard.writeText(location.href));
    return copied.then(
      () => "The link is copied.",
      () => "Copy the link from the address bar.",
    );
  }
}

/** @param {Event} event */
function isTypedInto({ target }) {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

async function openPlayground() {
  const packed = JSON.parse(byId("data").textContent ?? "");
  const module = await WebAssembly.compile(await gunzip(packed.module).arrayBuffer());
  const engines = [0, 1, 2].map(() => new Engine(module, packed.worker));
  return new Playground(engines, await engines[0].load(workOfText(EXAMPLES[0].text), false));
}

export const opened = openPlayground().catch((error) => {
  byId("busy").textContent = `The playground could not start: ${error.message}`;
});
