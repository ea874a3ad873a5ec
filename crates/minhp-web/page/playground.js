// Ties the viewer, the workers and the user's work together.

import { byId, element, inputById, setTexts } from "../../minhp-draw/viewer/dom.js";
import { Viewer } from "../../minhp-draw/viewer/viewer.js";
import { gunzip } from "./bytes.js";
import { Engine } from "./engine.js";
import { EXAMPLES } from "./examples.js";
import { OwnWalk } from "./own_walk.js";
import { listenToRules, showRules } from "./rules_form.js";
import { download, downloadLevel, linkTo, workOfFiles, workOfLink, workOfText } from "./work.js";

const MODES = ["look", "edit", "walk", "text"];
const MAX_UNDOS = 200;
/** The tools that ask for something: its label, and what it is at first. */
const TOOL_FIELDS = {
  value: ["Value", "-5"],
  potion: ["Heals", "10"],
  monster: ["Takes", "5"],
  key: ["Name", "gold"],
  door: ["Name", "gold"],
};

/** @param {unknown} error */
function showError(error) {
  byId("error").textContent = error ? `error: ${error instanceof Error ? error.message : error}` : "";
  if (error) byId("error").scrollIntoView({ block: "nearest" });
}

class Playground {
  history = [workOfText(EXAMPLES[0].text)];
  now = 0;
  mode = "look";
  tool = "value";
  /** Why the level that is shown cannot be edited in place, if it cannot. */
  whyFixed = /** @type {string | null} */ (null);
  queue = Promise.resolve();
  linkTimer = 0;
  typingTimer = 0;

  /**
   * @param {Engine} quick Answers at once, with bounds if it must.
   * @param {Engine} searcher Takes over where that leaves bounds.
   * @param {Loaded} first
   */
  constructor(quick, searcher, first) {
    this.quick = quick;
    this.searcher = searcher;
    this.viewer = new Viewer(first.view);
    this.walk = new OwnWalk(this.viewer, quick, (job) => this.enqueue(job));
    byId("panels").prepend(byId("own-panels"));
    this.listenToViewer();
    this.listenToEdits();
    this.listenToFiles();
    this.setMode("look");
    this.setTool("value");
    this.showWork();
    this.enqueue(() => this.present(first));
    this.followLink();
  }

  get work() {
    return this.history[this.now];
  }

  /**
   * Jobs run one after another, so each sees what the last has left.
   * @param {() => Promise<void> | void} job
   */
  enqueue(job) {
    this.queue = this.queue.then(job).catch(showError);
  }

  /** @param {(work: Work) => Work | Promise<Work>} rewrite */
  change(rewrite) {
    this.enqueue(async () => {
      const work = await rewrite(this.work);
      this.history = [...this.history.slice(0, this.now + 1), work].slice(-MAX_UNDOS);
      await this.goTo(this.history.length - 1);
    });
  }

  /** @param {number} now */
  async goTo(now) {
    if (!this.history[now]) return;
    this.now = now;
    if (this.searcher.waiting.length > 0) this.searcher.stop();
    byId("searching").hidden = true;
    this.showWork();
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => this.writeLink(), 300);
    this.whyFixed = "Mend the error first, or undo it.";
    document.body.classList.add("stale");
    await this.present(await this.quick.load(this.work, false));
  }

  showWork() {
    const { name, text, rules, files } = this.work;
    const example = EXAMPLES.findIndex((it) => it.text === text && (it.rules ?? "") === rules);
    // Text that is still being typed is newer than the work.
    if (!this.typingTimer) {
      if (inputById("level-text").value !== text) inputById("level-text").value = text;
      if (inputById("rules-text").value !== rules) inputById("rules-text").value = rules;
    }
    inputById("level-text").placeholder = Object.hasOwn(files, name)
      ? `The level is the file ${name}. Paste here to replace it.`
      : "";
    inputById("examples").value = String(example);
    byId("lesson").textContent = EXAMPLES[example]?.lesson ?? "";
    byId("command").textContent = `minhp solve ${name} --rules rules.toml`;
    inputById("undo").disabled = this.now === 0;
    inputById("redo").disabled = this.now === this.history.length - 1;
    showRules(rules);
  }

  /** @param {Loaded} loaded */
  async present({ view, about }, mayGoOn = true) {
    showError(null);
    document.body.classList.remove("stale");
    this.whyFixed = about.whyFixed;
    this.viewer.show(view);
    setTexts("notes", "p", about.notes);
    byId("cases").hidden = about.cases.length < 2;
    byId("cases").replaceChildren(
      ...about.cases.map((name, nth) => element("option", { selected: nth === this.work.case }, name)),
    );
    [inputById("rows").value, inputById("cols").value] = [view.board.rows, view.board.cols].map(String);
    byId("searching").hidden = about.isExact || !mayGoOn;
    if (!about.isExact && mayGoOn) this.search();
    if (this.mode === "walk" && mayGoOn) await this.walk.restart();
  }

  search() {
    const work = this.work;
    this.searcher.onBounds = (bounds) => {
      byId("headline").textContent = `This level needs ${bounds}`;
    };
    this.searcher.load(work, true).then(
      (loaded) => this.enqueue(() => (work === this.work ? this.present(loaded, false) : undefined)),
      () => {
        // The bounds that are shown still hold.
        if (work === this.work) byId("searching").hidden = true;
      },
    );
  }

  /** @param {object} edit */
  edit(edit) {
    this.change(async () => {
      if (this.whyFixed) throw new Error(this.whyFixed);
      const { text, rules } = await this.quick.ask({ ask: "edit", edit });
      return workOfText(text, rules);
    });
  }

  /** @param {string} mode */
  setMode(mode) {
    this.mode = mode;
    for (const name of MODES) {
      byId(`mode-${name}`).ariaPressed = String(name === mode);
      byId(`${name}-panel`).hidden = name !== mode;
    }
    byId("panels").scrollTop = 0;
    if (mode === "walk" || mode === "edit") byId("board").focus();
    this.enqueue(() => {
      this.viewer.ownWalk = null;
      this.viewer.pin(null);
      return mode === "walk" ? this.walk.restart() : this.viewer.fill(null);
    });
  }

  /** @param {string} tool */
  setTool(tool) {
    this.tool = tool;
    for (const button of byId("tools").querySelectorAll("button")) button.ariaPressed = String(button.value === tool);
    const [label, text] = Object.entries(TOOL_FIELDS).find(([name]) => name === tool)?.[1] ?? [];
    byId("tool-field").hidden = !label;
    byId("tool-label").textContent = label ?? "";
    inputById("tool-text").value = text ?? "";
  }

  listenToViewer() {
    const { viewer, walk } = this;
    for (const mode of MODES) byId(`mode-${mode}`).onclick = () => this.setMode(mode);
    viewer.onHealth = () => this.mode === "walk" && this.enqueue(() => walk.restart());
    viewer.onKey = (event) => this.mode === "walk" && walk.press(event);
    viewer.onPick = (cell) => {
      if (this.mode === "walk") return walk.goTo(cell);
      const [row, col] = viewer.board.geometry.rowAndCol(cell);
      if (this.mode === "edit") this.edit({ tool: this.tool, row, col, text: inputById("tool-text").value });
      return this.mode === "edit";
    };
    byId("stop").onclick = () => this.searcher.stop();
  }

  listenToEdits() {
    for (const button of byId("tools").querySelectorAll("button")) button.onclick = () => this.setTool(button.value);
    byId("size").onsubmit = (event) => {
      event.preventDefault();
      this.edit({ tool: "size", rows: inputById("rows").valueAsNumber, cols: inputById("cols").valueAsNumber });
    };
    listenToRules((rewrite) => this.change((work) => ({ ...work, rules: rewrite(work.rules) })));
    byId("level-text").oninput = byId("rules-text").oninput = () => {
      clearTimeout(this.typingTimer);
      this.typingTimer = setTimeout(() => {
        this.change((work) => {
          this.typingTimer = 0;
          const [text, rules] = ["level-text", "rules-text"].map((id) => inputById(id).value);
          return text === work.text
            ? { ...work, rules }
            : { ...workOfText(text, rules), files: work.name in work.files ? {} : work.files };
        });
      }, 250);
    };
    /** @param {number} by */
    const travel = (by) => this.enqueue(() => this.goTo(this.now + by));
    byId("undo").onclick = () => travel(-1);
    byId("redo").onclick = () => travel(1);
    addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !isTypedInto(event))
        travel(event.shiftKey ? 1 : -1);
    });
    byId("cases").onchange = () => {
      const nth = /** @type {HTMLSelectElement} */ (byId("cases")).selectedIndex;
      this.change((work) => ({ ...work, case: nth }));
    };
    byId("examples").append(...EXAMPLES.map(({ title }, nth) => element("option", { value: String(nth) }, title)));
    byId("examples").onchange = () => {
      const { text, rules } = EXAMPLES[Number(inputById("examples").value)];
      this.open(() => workOfText(text, rules));
    };
  }

  /**
   * A change to another level, for which the chosen health means nothing.
   * @param {(work: Work) => Work | Promise<Work>} rewrite
   */
  open(rewrite) {
    this.viewer.chosenHealth = null;
    this.change(rewrite);
  }

  listenToFiles() {
    /** @param {FileList | null | undefined} list */
    const take = (list) => {
      const files = [...(list ?? [])];
      if (files.length > 0) this.open((work) => workOfFiles(files, work));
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
      if (text && !isTypedInto(event)) this.open(() => workOfText(text));
    });
    byId("save-level").onclick = () => downloadLevel(this.work);
    byId("save-rules").onclick = () => download("rules.toml", this.work.rules);
    byId("copy-link").onclick = async () => {
      await this.writeLink();
      const copied = Promise.resolve().then(() => navigator.clipboard.writeText(location.href));
      byId("copied").textContent = await copied.then(
        () => "The link is copied.",
        () => "Copy the link from the address bar.",
      );
    };
    addEventListener("hashchange", () => this.followLink());
  }

  async writeLink() {
    byId("copied").textContent = "";
    history.replaceState(null, "", await linkTo(this.work));
  }

  followLink() {
    clearTimeout(this.linkTimer);
    const { hash } = location;
    if (hash) this.open(async (work) => (await workOfLink(hash)) ?? work);
  }
}

/** @param {Event} event */
function isTypedInto({ target }) {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

async function openPlayground() {
  const packed = JSON.parse(byId("data").textContent ?? "");
  const module = await WebAssembly.compile(await gunzip(packed.module).arrayBuffer());
  const [quick, searcher] = [0, 1].map(() => new Engine(module, packed.worker));
  return new Playground(quick, searcher, await quick.load(workOfText(EXAMPLES[0].text), false));
}

export const opened = openPlayground().catch(showError);
