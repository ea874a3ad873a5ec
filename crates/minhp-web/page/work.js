// The user's work on its way in and out: links, dropped files and saved files.

import { element } from "../../minhp-draw/viewer/dom.js";
import { fromBase64, gunzip, gzip, toBase64 } from "./bytes.js";

const MAX_DROPPED_BYTES = 32 << 20;
/** Of several files, the level is the one whose ending comes first here. */
const LEVEL_ENDINGS = [/\.(world|ldtk)$/i, /\.(tmx|tmj)$/i, /(?<!\.(tsx|tsj|tx|tj|ldtkl|prj|tiled-project))$/i];

/**
 * @param {string} text
 * @returns {Work}
 */
export const workOfText = (text, rules = "") => ({ name: "level.txt", text, rules, files: {}, case: 0 });

/** @param {Work} work */
export const linkTo = async (work) => `#level=${encodeURIComponent(toBase64(await gzip(JSON.stringify(work))))}`;

/**
 * @param {string} hash
 * @returns {Promise<Work | null>}
 */
export async function workOfLink(hash) {
  const [, kind, rest] = /^#(grid|level)=(.*)$/s.exec(hash) ?? [];
  try {
    if (kind !== "level") return kind ? workOfText(decodeURIComponent(rest)) : null;
    const { name, text, rules, files, case: nth } = await gunzip(decodeURIComponent(rest)).json();
    const texts = [name, text, rules, ...Object.values(files)];
    if (texts.some((part) => typeof part !== "string") || !Number.isInteger(nth)) throw new TypeError("not a level");
    return { name, text, rules, files, case: nth };
  } catch {
    throw new Error("the link is damaged, or was cut short\n  help: ask for it again, or for the saved files");
  }
}

/**
 * @param {File[]} dropped
 * @param {Work} before Rules or tilesets that come alone are added to it.
 * @returns {Promise<Work>}
 */
export async function workOfFiles(dropped, before) {
  const usable = dropped.filter(({ type }) => !/^image\/(png|jpeg|gif|webp|bmp)/.test(type));
  if (usable.reduce((sum, file) => sum + file.size, 0) > MAX_DROPPED_BYTES) {
    throw new Error("these files are more than 32 MB\n  help: use the command for a level of this size");
  }
  const rules = usable.find(({ name }) => /\.toml$/i.test(name));
  const others = usable.filter((file) => file !== rules);
  const level = LEVEL_ENDINGS.map((ending) => others.find(({ name }) => ending.test(name))).find(Boolean);
  const read = others.map(async (file) => [file.name, toBase64(await file.arrayBuffer())]);
  const files = { ...before.files, ...Object.fromEntries(await Promise.all(read)) };
  return {
    ...before,
    ...(level && { name: level.name, text: "", case: 0 }),
    files,
    rules: (await rules?.text()) ?? before.rules,
  };
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Work} work */
export const downloadLevel = ({ name, text, files }) =>
  download(name, Object.hasOwn(files, name) ? fromBase64(files[name]) : text);
