"use strict";
(() => {
  const $ = (id) => document.getElementById(id);
  const { rows, cols, size, border, patch, axis, rooms } = JSON.parse($("data").textContent);
  const map = $("map");
  $("left").style.maxWidth = `${Math.max(size[0], 340)}px`;
  $("veil").hidden = !rooms;
  if (!rooms) return;

  const count = rows * cols;
  const big = (number) => (number === null ? null : BigInt(number));
  const needs = rooms.needs && rooms.needs.map(big);
  const MOVES = ["NW", "U", "NE", "L", "", "R", "SW", "D", "SE"];
  const STAY = "4";
  const rowOf = (room) => Math.floor(room / cols);
  const placeOf = (room) => `Row ${rowOf(room)}, column ${room % cols}`;
  const after = (room, digit) => room + (Math.floor(digit / 3) - 1) * cols + (digit % 3) - 1;
  const centre = (room) => [border + ((room % cols) + 0.5) * patch[0], border + (rowOf(room) + 0.5) * patch[1]];
  const shorten = (text) => (text.length > 120 ? `${text.slice(0, 120)} …` : text);
  const state = { cursor: rooms.start, health: null, filled: count };

  // Layers over the map.

  $("pointers").setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  const veil = Object.assign($("veil"), { width: cols, height: rows });
  const share = (length, side) => `${(100 * length) / size[side]}%`;
  Object.assign(veil.style, {
    left: share(border, 0),
    top: share(border, 1),
    width: share(cols * patch[0], 0),
    height: share(rows * patch[1], 1),
  });
  const pixels = new ImageData(cols, rows);
  pixels.data.fill(255);
  const needLabels = [...map.querySelectorAll("[data-need-of]")];

  function drawVeil() {
    const isUnfilled = (room) => room < count - state.filled;
    const isTooHard = (room) => needs && state.health !== null && (needs[room] === null || needs[room] > state.health);
    for (let room = 0; room < count; room++) {
      const alpha = isUnfilled(room) ? 245 : isTooHard(room) ? 205 : 0;
      pixels.data[4 * room + 3] = rooms.values[room] === null ? 0 : alpha;
    }
    veil.getContext("2d").putImageData(pixels, 0, 0);
    for (const label of needLabels) {
      const room = Number(label.dataset.needOf);
      label.style.display = isUnfilled(room) ? "none" : "";
      label.style.textDecoration = isTooHard(room) ? "line-through" : "";
    }
    map.classList.toggle("filling", state.filled < count);
  }

  function frame(id, framed) {
    const [width, height] = patch.map((side) => Math.max(side - 3, 7));
    const box = (room) => {
      const [x, y] = centre(room);
      return `M${x - width / 2} ${y - height / 2}h${width}v${height}h${-width}z`;
    };
    $(id).setAttribute("d", framed.map(box).join(""));
  }

  function drawTrail(from, moves) {
    let room = from;
    const points = [room, ...[...moves].map((digit) => (room = after(room, digit)))].map(centre).join(" ");
    for (const id of ["trail", "trail-edge"]) $(id).setAttribute("points", points);
    map.classList.toggle("aside", moves !== "");
    for (const button of $("tradeoffs").querySelectorAll("button")) button.setAttribute("aria-pressed", "false");
  }

  // Pointing at a room.

  function routeFrom(room) {
    if (room === rooms.start && rooms.route) return rooms.route;
    if (!rooms.firstMoves || needs[room] === null) return null;
    const seen = new Set();
    let moves = "";
    for (; rooms.firstMoves[room] !== STAY && !seen.has(room); room = after(room, rooms.firstMoves[room])) {
      seen.add(room);
      moves += rooms.firstMoves[room];
    }
    const text = [...moves].map((digit) => MOVES[digit]).join(" ");
    return { moves, text, endsInLoop: seen.has(room) };
  }

  function describe(room) {
    if (rooms.values[room] === null) return "a wall.";
    const { once = 0, keys = [], doors = [], refills = false } = rooms.items[room] || {};
    const parts = [`value ${rooms.values[room]}`];
    if (refills) parts.push("refills");
    if (once !== 0) parts.push(`${once} once`);
    parts.push(...keys.map((key) => `the key “${key}”`), ...doors.map((key) => `a door for “${key}”`));
    if (!needs) return `${parts.join(", ")}.\nThe need from here depends on what is used up by then.`;
    return `${parts.join(", ")}, ${needs[room] === null ? "and no health is enough from here" : `need ${needs[room]}`}.`;
  }

  function pointAt(room) {
    state.cursor = room;
    const route = routeFrom(room);
    const ending = route && route.endsInLoop ? ", where a loop heals enough to go on" : "";
    const way = !route ? "" : route.text ? `\nBest route: ${shorten(route.text)}${ending}` : "\nThis is a goal.";
    $("room").textContent = `${placeOf(room)}: ${describe(room)}${way}`;
    if (state.filled < count) return;
    frame("cursor", [room]);
    drawTrail(room, route ? route.moves : "");
  }

  function onPointer(event) {
    const box = veil.getBoundingClientRect();
    const col = Math.floor(((event.clientX - box.left) / box.width) * cols);
    const row = Math.floor(((event.clientY - box.top) / box.height) * rows);
    if (row >= 0 && row < rows && col >= 0 && col < cols) pointAt(row * cols + col);
  }

  $("room").hidden = false;
  map.tabIndex = 0;
  map.setAttribute("role", "application");
  map.setAttribute("aria-label", "The map. Arrow keys move from room to room, and by ten with Shift.");
  map.addEventListener("pointermove", onPointer);
  map.addEventListener("pointerdown", onPointer);
  map.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && drawTrail(0, ""));
  map.addEventListener("focus", () => pointAt(state.cursor));
  map.addEventListener("keydown", (event) => {
    const way = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    const moved = (at, by, limit) => Math.min(Math.max(at + by * (event.shiftKey ? 10 : 1), 0), limit - 1);
    pointAt(moved(rowOf(state.cursor), way[0], rows) * cols + moved(state.cursor % cols, way[1], cols));
  });

  // The health slider.

  function setUpHealth() {
    const [need, atLeast, floor] = [rooms.need, rooms.atLeast, rooms.floor].map(big);
    const known = (needs || [need ?? atLeast]).filter((need) => need !== null);
    if (known.length === 0) return;
    const most = known.reduce((a, b) => (a > b ? a : b));
    // A slider counts in floats, so huge healths are counted from the floor.
    const base = most > 2n ** 52n ? floor : 0n;
    const slider = Object.assign($("health"), { min: floor - base, max: most - base });
    slider.value = slider.max;
    const open = rooms.values.filter((value) => value !== null).length;
    const update = () => {
      const health = (state.health = base + BigInt(Math.round(slider.valueAsNumber)));
      const isTooLittle = atLeast === null || health < atLeast;
      const verdict = isTooLittle ? "is not enough" : need !== null && health >= need ? "is enough" : "may be enough";
      const from = known.filter((need) => need <= health).length;
      const others = needs ? ` It is enough from ${from} of ${open} rooms${from < open ? "; the others are faded" : ""}.` : "";
      $("enough").textContent = `${health} ${verdict} from the start.${others}`;
      drawVeil();
    };
    slider.addEventListener("input", update);
    $("health-panel").hidden = false;
    update();
  }

  // Playing the route.

  function setUpPlayer() {
    const { visits } = rooms;
    const slider = Object.assign($("move"), { max: visits.length - 1 });
    const lastMove = visits[visits.length - 1][1];
    let timer = null;
    const show = () => {
      const [room, move, health] = visits[slider.valueAsNumber];
      const [x, y] = centre(room);
      const radius = Math.max(patch[0] / 7, 6);
      for (const [name, value] of [["cx", x], ["cy", y], ["r", radius]]) $("walker").setAttribute(name, value);
      $("visit").textContent = `Move ${move} of ${lastMove}. ${placeOf(room)}: health ${health}.`;
      const along = axis[0] + ((axis[1] - axis[0]) * move) / Math.max(lastMove, 1);
      $("needle").hidden = false;
      $("needle").style.left = `${(100 * along) / $("chart").firstElementChild.viewBox.baseVal.width}%`;
    };
    const pause = () => {
      clearInterval(timer);
      timer = null;
      $("play").textContent = "Play";
    };
    $("play").addEventListener("click", () => {
      if (timer !== null) return pause();
      if (slider.value === slider.max) slider.value = 0;
      $("play").textContent = "Pause";
      show();
      timer = setInterval(() => {
        slider.valueAsNumber += Math.ceil(visits.length / 400);
        show();
        if (slider.value === slider.max) pause();
      }, Math.min(Math.max(8000 / visits.length, 25), 500));
    });
    slider.addEventListener("input", () => {
      pause();
      show();
    });
    $("visit").textContent = `Starts with ${rooms.need}.`;
    $("play-panel").hidden = false;
  }

  // Filling the table.

  function formula(room, right, below) {
    const value = rooms.values[room];
    if (value === null) return "a wall.";
    if (needs[room] === null) return "no way leads on.";
    const shown = value < 0 ? `(${value})` : value;
    const ways = [["right", right], ["below", below]].filter(([, way]) => way !== null);
    const cheaper = (list) => (list.length === 2 ? `min(${list.join(", ")})` : list.length ? list[0] : "1");
    const intro = ways.length ? "" : "the goal, after which 1 is enough. ";
    const [names, numbers] = [ways.map(([name]) => name), ways.map(([, way]) => needs[way])];
    return `${intro}\nneed = max(1, ${cheaper(names)} − value)\n= max(1, ${cheaper(numbers)} − ${shown}) = ${needs[room]}`;
  }

  function setUpFilling() {
    const slider = Object.assign($("filled"), { max: count });
    const fill = (filled) => {
      slider.value = filled;
      state.filled = slider.valueAsNumber;
      const room = count - state.filled;
      const ifOpen = (way, exists) => (exists && needs[way] !== null ? way : null);
      const ways = [ifOpen(room + 1, (room + 1) % cols !== 0), ifOpen(room + cols, room + cols < count)];
      const isEmpty = state.filled === 0;
      $("formula").textContent = isEmpty ? "Nothing is filled yet." : `${placeOf(room)}: ${formula(room, ...ways)}`;
      frame("cursor", isEmpty ? [] : [room]);
      frame("sources", isEmpty || room === 0 ? [] : ways.filter((way) => way !== null));
      drawTrail(0, "");
      drawVeil();
    };
    $("restart").addEventListener("click", () => fill(0));
    $("back").addEventListener("click", () => fill(state.filled - 1));
    $("forward").addEventListener("click", () => fill(state.filled + 1));
    slider.addEventListener("input", () => fill(slider.valueAsNumber));
    $("fill-panel").hidden = false;
    fill(count);
    frame("cursor", []);
  }

  function setUpTradeoffs() {
    for (const { health, endHealth, route } of rooms.tradeoffs) {
      const button = document.createElement("button");
      button.textContent = `${health} arrives with ${endHealth}`;
      button.addEventListener("click", () => {
        drawTrail(rooms.start, route.moves);
        button.setAttribute("aria-pressed", "true");
        $("room").textContent = `Starting with ${health} arrives with ${endHealth}.\nRoute: ${shorten(route.text)}`;
      });
      $("tradeoffs").append(button);
    }
    const more = rooms.tradeoffCount - rooms.tradeoffs.length;
    if (more > 0) $("tradeoffs").append(`and ${more} more, which “minhp tradeoff” lists`);
    $("tradeoff-panel").hidden = false;
  }

  setUpHealth();
  if (rooms.visits) setUpPlayer();
  if (rooms.isClassic) setUpFilling();
  if (rooms.tradeoffs.length > 0) setUpTradeoffs();
})();
