// Amounts in the user's own units. They are exact, so they are never floats.

/**
 * @param {View} view
 * @param {Amount | bigint} units
 */
export function amountText({ unit: [numerator, decimals] }, units) {
  const scaled = BigInt(units) * BigInt(numerator);
  const digits = String(scaled < 0n ? -scaled : scaled).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const fraction = digits.slice(point).replace(/0+$/, "");
  return `${scaled < 0n ? "-" : ""}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}

/**
 * A typed health in units, rounded down; null if it is no number, or over the limit.
 * @param {View} view
 * @param {string} text
 */
export function parseHealth({ unit: [numerator, decimals] }, text) {
  const parts = /^(\d{1,19})(?:\.(\d*))?$/.exec(text.trim());
  if (!parts) return null;
  const health = BigInt(parts[1] + (parts[2] ?? "").padEnd(decimals, "0").slice(0, decimals)) / BigInt(numerator);
  return health <= 1n << 60n ? health : null;
}

/** @param {bigint[]} amounts */
export const smallest = (...amounts) => amounts.reduce((a, b) => (b < a ? b : a));

/** @param {bigint[]} amounts */
export const largest = (...amounts) => amounts.reduce((a, b) => (b > a ? b : a));

/**
 * An amount with its unit, if it has one.
 * @param {View} view
 * @param {Amount | bigint} units
 */
export const quantityText = (view, units) =>
  `${amountText(view, units)}${view.chargeUnit ? ` ${view.chargeUnit}` : ""}`;

/** @param {View} view */
export const healthWord = (view) => (view.chargeUnit ? "charge" : "health");
