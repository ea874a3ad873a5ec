// One worker with the readers and solvers in it.

import { fromBase64 } from "./bytes.js";

export class Engine {
  waiting = /** @type {{resolve: (reply: string) => void, reject: (error: Error) => void}[]} */ ([]);
  worker = /** @type {Worker | null} */ (null);
  /** What `askAbout` has loaded. */
  work = /** @type {Work | null} */ (null);
  onBounds = (/** @type {string} */ _bounds) => {};

  /**
   * @param {WebAssembly.Module} module
   * @param {string} script
   */
  constructor(module, script) {
    this.module = module;
    this.address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  }

  start() {
    const worker = new Worker(this.address);
    worker.postMessage({ module: this.module });
    worker.onmessage = ({ data }) =>
      "bounds" in data ? this.onBounds(data.bounds) : this.waiting.shift()?.resolve(data.reply);
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop("the solver stopped, most likely for lack of memory\n  help: use the command for a level of this size");
    };
    return worker;
  }

  /** Ends what it is doing. It starts afresh when next asked. */
  stop(why = "the search was stopped") {
    this.worker?.terminate();
    Object.assign(this, { worker: null, work: null });
    for (const { reject } of this.waiting.splice(0)) reject(new Error(why));
  }

  /**
   * @param {object} request
   * @param {Work["files"]} files
   */
  async ask(request, files = {}) {
    const bytes = Object.entries(files).map(([name, text]) => [name, fromBase64(text)]);
    this.worker ??= this.start();
    this.worker.postMessage({ request: JSON.stringify(request), files: bytes });
    const reply = JSON.parse(await new Promise((resolve, reject) => this.waiting.push({ resolve, reject })));
    if (reply.error) throw new Error(reply.error, { cause: reply.listing });
    return reply;
  }

  /**
   * @param {Work} work
   * @param {boolean} thorough Whether a search may take its whole time limit.
   * @returns {Promise<Loaded>}
   */
  load({ files, ...work }, thorough) {
    return this.ask({ ask: "load", work, thorough }, files);
  }

  /**
   * Drops what it is doing, and asks about a level.
   * @param {Work} work
   * @param {object} request
   */
  async askAbout(work, request) {
    if (this.waiting.length > 0) this.stop();
    if (this.work !== work) await this.load(work, false);
    this.work = work;
    return this.ask(request);
  }
}
