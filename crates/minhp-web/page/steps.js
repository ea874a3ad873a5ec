// The steps that Undo and Redo go through. The tab's history keeps the nearest ones across a reload.

const MAX_STEPS = 200;
/** How many characters of other steps are kept beside the one that is shown. */
const MAX_KEPT = 2_000_000;

/** @param {Work} work */
const sizeOf = ({ text, rules, files }) =>
  [text, rules, ...Object.values(files)].reduce((sum, part) => sum + part.length, 0);

export class Steps {
  /** @param {Work[]} works */
  constructor(works, now = 0) {
    this.works = works;
    this.now = now;
  }

  /** What the tab's history holds for this address, if anything. */
  static kept() {
    return history.state?.works ? new Steps(history.state.works, history.state.now) : null;
  }

  get work() {
    return this.works[this.now];
  }

  /** @param {number} by */
  canGo(by) {
    return this.works[this.now + by] !== undefined;
  }

  /** @param {Work} work */
  add(work) {
    this.works = [...this.works.slice(0, this.now + 1), work].slice(-MAX_STEPS);
    this.now = this.works.length - 1;
  }

  /**
   * @param {Work} shown The last that loaded, which a reload comes back to.
   * @param {string} address
   */
  keep(shown, address) {
    const at = this.works.indexOf(shown);
    const works = [shown];
    let [now, room] = [0, MAX_KEPT];
    // What is being typed comes first, however many steps have failed on the way to it.
    for (const work of this.works.slice(Math.max(at + 1, this.now))) {
      room -= sizeOf(work);
      if (room >= 0) works.push(work);
    }
    for (const work of this.works.slice(0, Math.max(at, 0)).reverse()) {
      room -= sizeOf(work);
      if (room < 0) break;
      works.unshift(work);
      now++;
    }
    history.replaceState({ works, now, isBehind: at < this.now }, "", address);
  }
}
