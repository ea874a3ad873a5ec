// Small helpers for the document. Text only ever goes in as text.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @param {"p" | "li"} tag
 * @param {string[]} texts
 */
export function setTexts(id, tag, texts) {
  byId(id).replaceChildren(...texts.map((text) => element(tag, {}, text)));
}

/**
 * Clears a canvas and makes it as sharp as the screen. Drawing is then in CSS pixels.
 * @param {HTMLElement} target
 */
export function freshContext(target) {
  const canvas = /** @type {HTMLCanvasElement} */ (target);
  canvas.width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
}

/** @param {string} name */
export const themeColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
