// Runs the readers and solvers, away from the page. Requests are answered in order.

/** @type {InstanceType<typeof wasm_bindgen.Desk>} */
let desk;

Object.assign(self, { postBounds: (/** @type {string} */ bounds) => postMessage({ bounds }) });

self.onmessage = ({ data: { module, files, request } }) => {
  if (module) {
    wasm_bindgen.initSync({ module });
    desk = new wasm_bindgen.Desk();
    return;
  }
  for (const [name, bytes] of files) desk.add_file(name, bytes);
  postMessage({ reply: desk.reply(request) });
};
