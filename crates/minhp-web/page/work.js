// The user's work on its way in: links, pasted text and dropped files.

import { gunzip, toBase64 } from "./bytes.js";
import { EXAMPLES } from "./examples.js";

const MAX_DROPPED_BYTES = 32 << 20;
const SIDE_FILE = /\.(tsx|tsj|tx|tj|ldtkl|prj|tfw|geojson|tiled-project|tiled-session)$/i;
const NEVER_READ = /^\.|\.(png|jpe?g|gif|webp|bmp|ase|aseprite|psd)$/i;
const NODE_TABLE = /(node|vertex|vertices).*\.(csv|tsv)$/i;
const ENTRIES = /^[ \t]*(\[\[(tile|room|level)\]\]|(tile|room|level)\s*=\s*\[\s*\{)/m;
const ASSIGNMENT = /^[ \t]*[a-z][\w-]*[ \t]*=/m;
const LIST_OPTIONS = ["start", "goal", "via", "refill", "keys", "exclude", "spacing", "column"];
/** A name that is given a list, a table or a call. */
const NAMED_LIST = /^[ \t]*([\w-]+)[ \t]*=\s*([\w.]*\(|[[{])/gm;
const ROW_OF_NUMBERS = /^[ \t]*-?\d[-\d.,; \t]*$/m;

/**
 * `cap = 10` is a rule, but `floor = [[1, 2]]` is a grid.
 * @param {string} text
 */
function isRules(text) {
  if (ENTRIES.test(text)) return true;
  const lists = [...text.matchAll(NAMED_LIST)].map((match) => match[1]);
  if (lists.length > 0) return lists.every((name) => LIST_OPTIONS.includes(name));
  return ASSIGNMENT.test(text) && !ROW_OF_NUMBERS.test(text);
}

/**
 * @param {string} text
 * @returns {Work}
 */
export const workOfText = (text, rules = "") => ({ name: "level.txt", text, rules, files: {}, case: 0 });

/**
 * @param {string} hash
 * @returns {Promise<Work | null>}
 */
export async function workOfLink(hash) {
  const [, kind, rest] = /^#(grid|level)=(.*)$/s.exec(hash) ?? [];
  try {
    if (kind !== "level") return kind ? workOfText(decodeURIComponent(rest)) : null;
    const {
      name,
      text,
      rules,
      files,
      case: nth,
      isWhole,
      reading = {},
    } = await gunzip(decodeURIComponent(rest)).json();
    const texts = [name, text, rules, ...Object.values(files), ...Object.values(reading)];
    if (texts.some((part) => typeof part !== "string") || !Number.isInteger(nth)) throw new TypeError("not a level");
    return { name, text, rules, files, case: nth, isWhole: isWhole === true, reading };
  } catch {
    throw new Error("the link is damaged, or was cut short\n  help: ask for it again, or for the saved files");
  }
}

/**
 * The number of the example that the work is, with its rules, or -1.
 * @param {Work} work
 */
export const exampleOf = ({ text, rules }) =>
  EXAMPLES.findIndex((it) => it.text === text && (it.rules ?? "") === rules);

/** @param {Work} work */
const isExample = (work) => EXAMPLES.some(({ text }) => text === work.text);

/** @param {Work} work */
const hasOwnRules = (work) => work.rules.trim() !== "" && exampleOf(work) < 0;

/**
 * @param {string} text
 * @param {Work} work
 * @returns {Promise<Work>}
 */
export async function workOfPaste(text, work) {
  const link = /^\w+:\S*(#(grid|level)=\S*)$/.exec(text.trim());
  if (link) return (await workOfLink(link[1])) ?? work;
  return isRules(text) ? withRules(work, text) : withLevel(workOfText(text), work);
}

/**
 * Files with a new level among them replace the work. Others are added to it.
 * @param {File[]} dropped
 * @param {Work} work
 * @param {string} error The one that is shown, which may name a file that is missing.
 * @returns {Promise<Work>}
 */
export async function workOfFiles(dropped, work, error) {
  const tomls = dropped.filter(({ name }) => /\.toml$/i.test(name));
  const rulesFile = tomls.find(({ name }) => /^rules\./i.test(name)) ?? tomls[0];
  const kept = dropped.filter((file) => !tomls.includes(file) && !NEVER_READ.test(file.name));
  const skipped = dropped.filter((file) => file !== rulesFile && !kept.includes(file)).map(({ name }) => name);
  const [files, rules] = [await contentsOf(kept), await rulesFile?.text()];
  const levels = levelNames(Object.keys(files), isExample(work) ? "" : error);
  if (levels.some((name) => !Object.hasOwn(work.files, name))) {
    return withLevel({ ...workOfText("", rules), name: levels[0], files, isWhole: true, skipped }, work);
  }
  const replaced = Object.keys(files).filter((name) => Object.hasOwn(work.files, name));
  const stays = rules === undefined ? "The rules and any other files stay." : "Any other files stay.";
  const losses = replaced.length > 0 ? [`Replaced: ${replaced.join(", ")}. ${stays}`] : [];
  const fuller = { ...work, files: { ...work.files, ...files }, skipped, losses };
  return rules === undefined ? withNodes(fuller) : withRules(fuller, rules);
}

/**
 * @param {File[]} files
 * @returns {Promise<Work["files"]>}
 */
async function contentsOf(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_DROPPED_BYTES) {
    throw new Error("these files are more than 32 MB\n  help: use the command for a level of this size");
  }
  const twice = files.find((file, nth) => files.findIndex(({ name }) => name === file.name) < nth);
  if (twice) {
    throw new Error(`two of the files are called ${twice.name}\n  help: rename one, since the page knows no folders`);
  }
  const read = files.map(async (file) => [file.name, toBase64(await file.arrayBuffer())]);
  return Object.fromEntries(await Promise.all(read));
}

/**
 * Those of some new files that are levels, and do not just belong to one.
 * @param {string[]} names
 * @param {string} error
 */
function levelNames(names, error) {
  const nodes = nodeTable(names);
  /** @param {string} name */
  const isMissed = (name) => /not found/.test(error) && error.includes(name);
  /** @param {string} name */
  const isReadMe = (name) => /\.md$/i.test(name) && names.length > 1;
  return names.filter((name) => !SIDE_FILE.test(name) && name !== nodes && !isMissed(name) && !isReadMe(name));
}

/** @param {string[]} names */
function nodeTable(names) {
  const tables = names.filter((name) => NODE_TABLE.test(name));
  return tables.length === 1 ? tables[0] : undefined;
}

/**
 * Rules go to the level that is there. If that is an example, they also wait for the next.
 * @param {Work} work
 * @param {string} rules
 */
function withRules(work, rules) {
  const next = withNodes({ ...work, rules, isWaiting: isExample(work) });
  const isLost = hasOwnRules(work) && work.rules.split("\n").some((line) => !next.rules.includes(line.trim()));
  const losses = isLost ? ["These rules have replaced those before, with all that they put in the rooms."] : [];
  return { ...next, losses: [...(work.losses ?? []), ...losses] };
}

/**
 * A new level takes the rules and files that were waiting for it, and nothing else.
 * @param {Work} level
 * @param {Work} work
 */
function withLevel(level, work) {
  const files = { ...(isExample(work) ? work.files : {}), ...level.files };
  const rules = level.rules || (work.isWaiting ? work.rules : "");
  const losses = hasOwnRules(work) && !rules ? ["This is a new level, so the rules of the one before are gone."] : [];
  return withNodes({ ...level, files, rules, losses });
}

/**
 * Names a table of nodes in the rules, if they do not yet.
 * @param {Work} work
 */
function withNodes(work) {
  const nodes = nodeTable(Object.keys(work.files));
  if (!nodes || nodes === work.name || isExample(work) || /^\s*nodes\s*=/m.test(work.rules)) return work;
  return { ...work, rules: `nodes = ${JSON.stringify(nodes)}\n${work.rules}` };
}
