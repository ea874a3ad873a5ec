// The user's work on its way out: links and saved files. A link holds only the level that is shown.

import { element } from "../../minhp-draw/viewer/dom.js";
import { fromBase64, gzip, textOfBase64, toBase64 } from "./bytes.js";

/** No browser opens a much longer address. */
const MAX_LINK = 1_000_000;

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {Listing} listing */
export const usedNames = ({ levels, references }) => new Set([...levels, ...references.map(fileName)]);

/**
 * @param {Work} work
 * @param {Listing} listing
 * @returns {Work}
 */
export function usedPart({ name, text, rules, files, case: nth, isWhole, reading }, listing) {
  const file = listing.chosen?.file;
  const used = usedNames(file ? { ...listing, ...listing.chosen, levels: [file] } : listing);
  const kept = Object.fromEntries(Object.entries(files).filter(([it]) => used.has(it)));
  if (file) return { name: file, text, rules, files: kept, case: listing.chosen?.case ?? 0, reading };
  return { name: used.has(name) ? name : listing.levels[0], text, rules, files: kept, case: nth, isWhole, reading };
}

/**
 * The end of the address; null if that would be too long.
 * @param {Work} work
 */
export async function linkTo(work) {
  const packed = await gzip(JSON.stringify(work));
  const link = packed.byteLength < MAX_LINK ? `#level=${encodeURIComponent(toBase64(packed))}` : null;
  return link && link.length <= MAX_LINK ? link : null;
}

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Saved files all lie in one folder, so they must refer to each other by their names alone.
 * @param {string} text
 * @param {Listing} listing
 */
function withoutFolders(text, { references }) {
  let flat = text;
  for (const path of references.filter((it) => it.includes("/"))) {
    for (const slash of ["/", "\\/", "\\", "\\\\"]) {
      for (const quote of ['"', "'"]) {
        flat = flat.split(quote + path.split("/").join(slash) + quote).join(quote + fileName(path) + quote);
      }
    }
  }
  return flat;
}

/**
 * @param {Work} work
 * @param {Listing} listing
 */
export const saveRules = (work, listing) => download("rules.toml", withoutFolders(work.rules, listing));

/**
 * Saves the level with the files that it refers to, and returns their names.
 * @param {Work} work
 * @param {Listing} listing
 */
export async function saveLevel({ name, text, files }, listing) {
  const names = listing.levels.length > 0 ? [...usedNames(listing)] : [...new Set([name, ...Object.keys(files)])];
  for (const [nth, file] of names.entries()) {
    // A browser drops downloads that come too fast.
    if (nth > 0) await new Promise((resume) => setTimeout(resume, 120));
    const own = Object.hasOwn(files, file) ? textOfBase64(files[file], Number.POSITIVE_INFINITY) : text;
    const flat = own === null ? null : withoutFolders(own, listing);
    download(file, flat !== null && (flat !== own || !Object.hasOwn(files, file)) ? flat : fromBase64(files[file]));
  }
  return names;
}

/**
 * The command that gives the same answer from the saved files.
 * @param {Work} work
 * @param {Listing} listing
 */
export function commandFor({ name, reading = {} }, { levels, chosen }) {
  /** @param {string} word */
  const quoted = (word) => (/^[\w.,:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const options = Object.entries(reading).flatMap(([option, value]) => (value ? [`--${option}`, value] : []));
  const files = chosen?.file ? [chosen.file] : levels.length > 0 ? levels : [name];
  const words = chosen && chosen.count > 1 ? ["route", ...files, "--case", `${chosen.case + 1}`] : ["solve", ...files];
  return ["minhp", ...words, "--rules", "rules.toml", ...options].map(quoted).join(" ");
}
