// The form for the common rules. Each field is one line at the top of the rules file.

import { inputById } from "../../minhp-draw/viewer/dom.js";

const RULE_NAMES = ["moves", "cap", "floor", "step-cost", "once", "join"];

/**
 * The text before the first table, and the rest.
 * @param {string} rules
 */
function splitRules(rules) {
  const at = rules.search(/^\s*\[\[?[a-z]/m);
  return at < 0 ? [rules, ""] : [rules.slice(0, at), rules.slice(at)];
}

/** @param {string} name */
const ruleLine = (name) => new RegExp(`^[ \\t]*${name}[ \\t]*=[ \\t]*["']?([^"'#\\s]*).*\\r?\\n?`, "m");

/** @param {string} rules */
export function showRules(rules) {
  for (const name of RULE_NAMES) inputById(`rule-${name}`).value = ruleLine(name).exec(splitRules(rules)[0])?.[1] ?? "";
}

/** @param {(rewrite: (rules: string) => string) => void} onChange */
export function listenToRules(onChange) {
  for (const name of RULE_NAMES) {
    const field = inputById(`rule-${name}`);
    field.onchange = () => {
      if (!field.reportValidity()) return;
      const value = field.value.trim();
      const line = value && `${name} = ${field.tagName === "SELECT" ? JSON.stringify(value) : value}\n`;
      onChange((rules) => line + splitRules(rules)[0].replace(ruleLine(name), "") + splitRules(rules)[1]);
    };
  }
}
