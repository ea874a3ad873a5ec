// The panel "Text & files": the level and its rules as text, the files, and how they are read.

import { byId, element, inputById } from "../../minhp-draw/viewer/dom.js";
import { textOfBase64, textToBase64 } from "./bytes.js";
import { commandFor, usedNames } from "./saving.js";

const READING = ["format", "header", "row-labels", "scale", "sheet"];

export class FilesPanel {
  /** The file that is in the text box, if it is not the level's own. */
  chosen = "";
  /** What the text box was last given, as it keeps it. */
  given = "";
  typingTimer = 0;

  /** @param {(rewrite: (work: Work) => Work) => void} change */
  constructor(change) {
    this.change = change;
    byId("level-text").oninput = byId("rules-text").oninput = () => {
      clearTimeout(this.typingTimer);
      this.typingTimer = setTimeout(() => this.takeTyping(), 250);
    };
    for (const option of READING) {
      const field = inputById(`read-${option}`);
      field.onchange = () =>
        change((work) => ({ ...work, reading: { ...work.reading, [option]: field.value.trim() } }));
    }
  }

  /** @param {Work} work */
  shownFile(work) {
    return [this.chosen, work.name].find((name) => Object.hasOwn(work.files, name));
  }

  /** @param {() => void} andThen What must wait until the text has gone to the file that it was typed into. */
  takeTyping(andThen = () => {}) {
    clearTimeout(this.typingTimer);
    this.change((work) => {
      const typed = this.typedInto(work);
      andThen();
      return typed;
    });
  }

  /**
   * @param {Work} work
   * @returns {Work}
   */
  typedInto(work) {
    this.typingTimer = 0;
    const [text, rules] = ["level-text", "rules-text"].map((id) => inputById(id).value);
    const file = this.shownFile(work);
    if (text === this.given) return { ...work, rules };
    if (!file) return { ...work, text, rules, isWaiting: false };
    // Text that takes the place of another kind of file cannot keep its ending.
    const name = textOfBase64(work.files[file]) === null ? `${file}.txt` : file;
    const files = { ...withoutFile(work, file).files, [name]: textToBase64(text) };
    return { ...work, rules, files, name: work.name === file ? name : work.name };
  }

  /** @param {Work} work */
  showTexts(work) {
    const [file, box] = [this.shownFile(work), inputById("level-text")];
    const text = file ? textOfBase64(work.files[file]) : work.text;
    // Text that is still being typed is newer than the work.
    if (!this.typingTimer) {
      if (box.value !== (text ?? "").replace(/\r\n?/g, "\n")) box.value = text ?? "";
      if (inputById("rules-text").value !== work.rules) inputById("rules-text").value = work.rules;
      this.given = box.value;
    }
    byId("level-label").textContent = file ?? "Level";
    box.placeholder =
      text === null ? "This file is too large for this box, or no plain text. Paste here to replace it." : "";
    for (const option of READING) inputById(`read-${option}`).value = work.reading?.[option] ?? "";
  }

  /**
   * Lists the files, and returns a note if some play no part.
   * @param {Work} work
   * @param {Listing} listing
   * @param {boolean} hasLoaded
   */
  showFiles(work, listing, hasLoaded) {
    const [used, names] = [
      usedNames(listing),
      Object.keys(work.files).sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
    ];
    /** @param {string} name */
    const row = (name) => {
      const role = listing.levels.includes(name) ? "level" : used.has(name) ? "used" : hasLoaded ? "not used" : "";
      const show = () => {
        if (this.typingTimer) return this.takeTyping(() => Object.assign(this, { chosen: name }));
        this.chosen = name;
        this.showTexts(work);
      };
      const remove = () => this.change((now) => withoutFile(now, name));
      return element(
        "li",
        {},
        element("button", { onclick: show, title: "Show its text" }, name),
        element("span", {}, role),
        element("button", { onclick: remove, ariaLabel: `Remove ${name}` }, "×"),
      );
    };
    byId("file-list").replaceChildren(...names.map(row));
    byId("join-field").hidden = listing.cases.length + listing.levels.length < 3 && !inputById("rule-join").value;
    byId("command").textContent = commandFor(work, listing);
    const unused = [...(hasLoaded ? names.filter((name) => !used.has(name)) : []), ...(work.skipped ?? [])];
    const notes = doubts(work, listing);
    if (unused.length === 0) return notes;
    return [`Not used: ${unused.slice(0, 12).join(", ")}${unused.length > 12 ? ", …" : ""}.`, ...notes];
  }
}

/**
 * Where the page may have taken the files otherwise than they were meant.
 * @param {Work} work
 * @param {Listing} listing
 */
function doubts({ rules, files }, { levels, cases }) {
  const notes = [];
  if (levels.length > 1 && cases.length > 1) {
    const ways = "Choose one at the top, or join them under Text & files.";
    notes.push(`These are ${cases.length} levels, and each is solved alone. ${ways}`);
    if (levels.some((name) => /^.*\b(from|source)\b/i.test(atob(files[name].slice(0, 400))))) {
      notes.push('If one is a table of nodes, write nodes = "ITS NAME" in the rules file.');
    }
  }
  const isInOrder = ["sequence", "floors"].includes(inputById("rule-join").value);
  if (isInOrder && levels.length > 1 && !levels.every((name) => /\d/.test(name))) {
    notes.push(`The maps are joined in the order of their names: ${levels.join(", ")}. Number them for another.`);
  }
  if (/\b(file|exclude)\s*=\s*(\[[^\]]*)?["'][^"'\n]*\//.test(rules)) {
    notes.push("The page knows no folders, so a `file` or `exclude` that names one matches nothing here.");
  }
  return notes;
}

/**
 * @param {Work} work
 * @param {string} name
 * @returns {Work}
 */
function withoutFile(work, name) {
  const files = Object.fromEntries(Object.entries(work.files).filter(([file]) => file !== name));
  return { ...work, files, name: work.name === name ? (Object.keys(files)[0] ?? "level.txt") : work.name, case: 0 };
}
