// Starts the page that `minhp show` writes.

import { byId } from "./dom.js";
import { Viewer } from "./viewer.js";

export const shown = new Viewer(JSON.parse(byId("data").textContent ?? ""));
