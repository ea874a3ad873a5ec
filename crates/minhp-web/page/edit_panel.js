// The panel "Edit": its tools, each of which keeps its own value, and the size of the level.

import { byId, inputById } from "../../minhp-draw/viewer/dom.js";
import { workOfText } from "./work.js";

const MAX_EDITED_ROOMS = 250_000;

export class EditPanel {
  tool = "value";
  /**
   * The tools that ask for something: its label, and what it is now.
   * @type {Record<string, {label: string, text: string} | undefined>}
   */
  fields = {
    value: { label: "Value", text: "-5" },
    potion: { label: "Heals", text: "10" },
    monster: { label: "Takes", text: "5" },
    key: { label: "Name", text: "gold" },
    door: { label: "Name", text: "gold" },
  };

  /**
   * @param {(edit: object) => void} edit
   * @param {(make: () => Work) => void} open
   */
  constructor(edit, open) {
    this.edit = edit;
    for (const button of byId("tools").querySelectorAll("button")) button.onclick = () => this.setTool(button.value);
    byId("tool-text").oninput = () =>
      Object.assign(this.fields[this.tool] ?? {}, { text: inputById("tool-text").value });
    const size = () => ({ rows: inputById("rows").valueAsNumber, cols: inputById("cols").valueAsNumber });
    byId("size").onsubmit = (event) => {
      event.preventDefault();
      edit({ tool: "size", ...size() });
    };
    byId("new").onclick = () => open(() => emptyLevel(size()));
    this.setTool(this.tool);
  }

  /** @param {string} tool */
  setTool(tool) {
    this.tool = tool;
    for (const button of byId("tools").querySelectorAll("button")) button.ariaPressed = String(button.value === tool);
    byId("tool-field").hidden = !this.fields[tool];
    byId("tool-label").textContent = this.fields[tool]?.label ?? "";
    inputById("tool-text").value = this.fields[tool]?.text ?? "";
  }

  /** @param {number[]} place */
  useAt([row, col]) {
    this.edit({ tool: this.tool, row, col, text: inputById("tool-text").value });
  }

  /** @param {BoardData} board */
  showSize({ rows, cols, graph, maps, span }) {
    // A level that cannot be edited has no size that a new one should take.
    const isPlain = !graph && maps.length === 1 && span[0] * span[1] === 1;
    [inputById("rows").value, inputById("cols").value] = (isPlain ? [rows, cols] : [5, 5]).map(String);
  }
}

/** @param {{rows: number, cols: number}} size */
function emptyLevel({ rows, cols }) {
  if (![rows, cols].every((side) => Number.isInteger(side) && side > 0) || rows * cols > MAX_EDITED_ROOMS) {
    throw new Error("a new level has from 1 to 250,000 rooms\n  help: change Rows and Columns");
  }
  return workOfText(
    `[${Array(rows)
      .fill(`[${Array(cols).fill(0).join(", ")}]`)
      .join(",\n ")}]\n`,
  );
}
