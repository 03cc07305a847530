// One state, and one function that draws it. Every picture on the page has the same frame, zoom and centre.
"use strict";

const CACHED_PIXELS = 100e6;
const FRAMES_AHEAD = 3;
const MOST_ZOOM = 64;

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const numbersIn = (text) => text.split(" ").filter(Boolean).map(Number);

const frameNumbers = numbersIn(document.body.dataset.frames);
const frameTime = 1000 / Number(document.body.dataset.frameRate);
const pixelAspect = Number(document.body.dataset.pixelAspect);
const stage = document.querySelector("#stage canvas");

const variants = Array.from(document.querySelectorAll(".variant"), (card) => ({
  card,
  number: Number(card.dataset.number),
  frames: new Set(numbersIn(card.dataset.frames)),
  canvas: card.querySelector("canvas"),
  onScreen: false,
}));
const rendered = variants.filter((variant) => variant.frames.size > 0);

const state = {
  view: "grid",
  heat: false,
  gain: 4,
  a: rendered[0],
  b: rendered[1] || rendered[0],
  split: 0.5, // of the stage's width
  zoom: 1, // at which the picture just fits
  x: 0.5, // the centre, in fractions of the picture
  y: 0.5,
  frame: 0, // an index into `frameNumbers`
  playing: false,
};

const frameAhead = (by) => (state.frame + by + frameNumbers.length) % frameNumbers.length;

// Pictures

const cache = new Map(); // the least recently used comes first
let size = { width: 16, height: 9 }; // in square pixels

function forgetOldPictures(needed) {
  const most = Math.max(needed, CACHED_PIXELS / (size.width * size.height));
  for (const path of cache.keys()) {
    if (cache.size > most) cache.delete(path);
  }
}

// Resolves to null if the variant has no such frame.
function load(variant, index) {
  const frame = frameNumbers[index];
  if (!variant.frames.has(frame)) return Promise.resolve(null);
  const digits = frame < 0 ? `-${String(-frame).padStart(3, "0")}` : String(frame).padStart(4, "0");
  const path = `variant-${variant.number}/${digits}.png`;
  let picture = cache.get(path);
  if (!picture) {
    const image = Object.assign(new Image(), { src: path });
    picture = image.decode().then(() => image, () => (image.naturalWidth ? image : null));
  }
  cache.delete(path);
  cache.set(path, picture);
  return picture;
}

function variantsInView() {
  if (rendered.length === 0) return [];
  if (state.view === "wipe") return [state.a, state.b];
  return rendered.filter((variant) => variant.onScreen || variant === state.a);
}

async function loadView() {
  const wanted = variantsInView();
  const loading = wanted.map((variant) => load(variant, state.frame));
  for (let ahead = 1; state.playing && ahead <= FRAMES_AHEAD; ahead++) {
    for (const variant of wanted) load(variant, frameAhead(ahead));
  }
  forgetOldPictures(wanted.length * (1 + FRAMES_AHEAD));
  const images = await Promise.all(loading);
  return new Map(wanted.map((variant, i) => [variant, images[i]]));
}

// Drawing

// Where the picture lies in a canvas, in CSS pixels. It is centred where it fits, and elsewhere leaves no gap.
function placeIn(canvas) {
  const scale = state.zoom * Math.min(canvas.clientWidth / size.width, canvas.clientHeight / size.height);
  const [width, height] = [size.width * scale, size.height * scale];
  const start = (room, length, centre) =>
    length <= room ? (room - length) / 2 : clamp(room / 2 - centre * length, room - length, 0);
  const [left, top] = [start(canvas.clientWidth, width, state.x), start(canvas.clientHeight, height, state.y)];
  return { left, top, width, height, magnification: scale * devicePixelRatio };
}

function clear(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d", { alpha: false });
  context.fillRect(0, 0, canvas.width, canvas.height);
  return context;
}

function paint(context, image) {
  if (!image) return;
  const place = placeIn(context.canvas);
  context.imageSmoothingEnabled = place.magnification < 2;
  context.imageSmoothingQuality = state.playing ? "low" : "high";
  const box = [place.left, place.top, place.width, place.height].map((length) => Math.round(length * devicePixelRatio));
  context.drawImage(image, ...box);
}

// Taken before any scaling, which would hide fine differences. The style sheet turns it into a heat map.
const subtractor = document.createElement("canvas");

function difference(a, b) {
  if (!a || !b || a === b) return null;
  Object.assign(subtractor, { width: a.naturalWidth, height: a.naturalHeight });
  const context = subtractor.getContext("2d");
  context.drawImage(a, 0, 0);
  context.globalCompositeOperation = "difference";
  context.drawImage(b, 0, 0);
  return subtractor;
}

function drawWipe(a, b) {
  const context = clear(stage);
  paint(context, b);
  context.rect(0, 0, Math.round(stage.width * state.split), stage.height);
  context.clip();
  context.fill();
  paint(context, a);
}

function drawPictures(images) {
  const sample = Array.from(images.values()).find(Boolean);
  if (!sample) return;
  size = { width: sample.naturalWidth * pixelAspect, height: sample.naturalHeight };
  document.body.style.setProperty("--aspect", size.width / size.height);

  const [a, b] = [images.get(state.a), images.get(state.b)];
  if (state.view === "wipe" && state.heat) paint(clear(stage), difference(a, b));
  else if (state.view === "wipe") drawWipe(a, b);
  else images.forEach((image, { canvas }) => paint(clear(canvas), state.heat ? difference(a, image) : image));
  byId("zoom-value").value = `${Math.round(100 * placeIn(mainCanvas()).magnification)}%`;
}

const mainCanvas = () => (state.view === "wipe" ? stage : (state.a || variants[0]).canvas);

function showChoice() {
  for (const side of ["a", "b"]) {
    byId(`choose-${side}`).selectedIndex = rendered.indexOf(state[side]);
    for (const variant of rendered) {
      variant.card.classList.toggle(`is-${side}`, variant === state[side]);
      variant.card.querySelector(`.as-${side}`).setAttribute("aria-pressed", variant === state[side]);
    }
  }
}

function showControls() {
  document.body.dataset.view = state.view;
  document.body.classList.toggle("heat", state.heat);
  document.body.classList.toggle("zoomed", state.zoom > 1);
  for (const view of ["grid", "wipe"]) byId(view).setAttribute("aria-pressed", state.view === view);
  byId("heat").setAttribute("aria-pressed", state.heat);
  byId("gain-control").hidden = !state.heat;
  byId("gain-value").value = state.gain === 1 ? "1" : `1/${state.gain}`;
  const meanOfChannels = `${`${state.gain / 3} `.repeat(3)}0 0 `;
  byId("heat-gain").setAttribute("values", `${meanOfChannels.repeat(3)}0 0 0 1 0`);
  byId("divider").style.left = `${100 * state.split}%`;
  byId("divider").setAttribute("aria-valuenow", Math.round(100 * state.split));
  byId("play").textContent = state.playing ? "Pause" : "Play";
  byId("scrub").value = state.frame;
  byId("frame-value").value = `frame ${frameNumbers[state.frame]}`;
  showChoice();
}

// Nothing is drawn until every picture in view has come, so no variant is ever a frame ahead of another.
let drawing = null;
let updates = 0;

async function drawUntilCurrent() {
  document.body.setAttribute("aria-busy", true);
  for (let drawn = 0; drawn < updates; ) {
    await new Promise(requestAnimationFrame);
    drawn = updates;
    const asked = { ...state };
    const images = await loadView();
    if (["view", "a", "b"].some((key) => asked[key] !== state[key])) continue;
    showControls();
    drawPictures(images);
  }
  document.body.setAttribute("aria-busy", false);
  drawing = null;
}

function update(changes) {
  Object.assign(state, changes);
  updates++;
  drawing = drawing || drawUntilCurrent();
  return drawing;
}

// Playback. It slows down rather than skip a frame.

let playback = 0;

async function togglePlay() {
  const own = ++playback;
  update({ playing: !state.playing && frameNumbers.length > 1 });
  for (let due = performance.now(); state.playing; ) {
    due = Math.max(due + frameTime, performance.now());
    await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    if (own !== playback || !state.playing) return;
    await update({ frame: frameAhead(1) });
  }
}

const stepFrame = (by) => update({ playing: false, frame: frameAhead(by) });

// Zoom and pan

// Moves the picture so that the spot under `from` comes under `to`, at a new zoom. Both are within the canvas.
function moveView(canvas, from, to, factor) {
  const place = placeIn(canvas);
  const atPixels = state.zoom / place.magnification;
  const zoom = clamp(state.zoom * factor, Math.min(1, atPixels), Math.max(1, MOST_ZOOM * atPixels));
  const growth = zoom / state.zoom;
  update({
    zoom,
    x: (from.x - place.left + (canvas.clientWidth / 2 - to.x) / growth) / place.width,
    y: (from.y - place.top + (canvas.clientHeight / 2 - to.y) / growth) / place.height,
  });
}

function zoomBy(factor) {
  const canvas = mainCanvas();
  const centre = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 };
  if (centre.x > 0) moveView(canvas, centre, centre, factor);
}

function spotOf(event, element) {
  const box = element.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

function onDrag(handle, canvas, move) {
  let last = null;
  handle.addEventListener("pointerdown", (event) => {
    if (event.button === 0) handle.setPointerCapture(event.pointerId);
    last = spotOf(event, canvas);
  });
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const spot = spotOf(event, canvas);
    move(last, spot);
    last = spot;
  });
}

function onWheel(element, canvas) {
  element.addEventListener("wheel", (event) => {
    if (canvas !== stage && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    moveView(canvas, spotOf(event, canvas), spotOf(event, canvas), 2 ** (-pixels / 240));
  }, { passive: false });
}

// Choosing

// Taking the other side's variant swaps the two.
function choose(side, variant) {
  const other = side === "a" ? "b" : "a";
  update({ [other]: state[other] === variant ? state[side] : state[other], [side]: variant });
}

function stepB(by) {
  const others = rendered.filter((variant) => variant !== state.a);
  update({ b: others[(others.indexOf(state.b) + by + others.length) % others.length] || state.b });
}

const moveSplit = (split) => update({ split: clamp(split, 0, 1) });

async function copyCommand(card) {
  const [code, button] = [card.querySelector("code"), card.querySelector(".copy")];
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Ctrl+C"; // A page that comes by plain HTTP has no clipboard.
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

// Wiring

const buttons = {
  grid: () => update({ view: "grid" }),
  wipe: () => rendered.length > 0 && update({ view: "wipe" }),
  heat: () => update({ heat: !state.heat }),
  play: togglePlay,
  "zoom-in": () => zoomBy(2),
  "zoom-out": () => zoomBy(1 / 2),
  "zoom-fit": () => update({ zoom: 1 }),
  "zoom-pixels": () => zoomBy(1 / placeIn(mainCanvas()).magnification),
};

const keys = {
  g: buttons.grid,
  escape: buttons.grid,
  w: buttons.wipe,
  h: buttons.heat,
  " ": buttons.play,
  "+": buttons["zoom-in"],
  "=": buttons["zoom-in"],
  "-": buttons["zoom-out"],
  0: buttons["zoom-fit"],
  1: buttons["zoom-pixels"],
  x: () => choose("a", state.b),
  "[": () => stepB(-1),
  "]": () => stepB(1),
  arrowleft: () => stepFrame(-1),
  arrowright: () => stepFrame(1),
};

// A control that has the focus keeps the keys that are its own.
function onKey(event) {
  const key = event.key.toLowerCase();
  const isArrow = key === "arrowleft" || key === "arrowright";
  if (event.metaKey || event.ctrlKey !== event.altKey || !keys[key]) return; // Both together are AltGr.
  if (isArrow ? event.target.matches("input, select") : key === " " && event.target.matches("button, select")) return;
  event.preventDefault();
  if (isArrow && event.target === byId("divider")) moveSplit(state.split + (key === "arrowleft" ? -0.05 : 0.05));
  else keys[key]();
}

function drawCostBars() {
  const sound = variants.filter(({ card }) => card.classList.contains("ok"));
  const costs = sound.map(({ card }) => numbersIn(card.dataset.costs));
  const highest = (column) => Math.max(...costs.map((row) => row[column] || 0));
  sound.forEach(({ card }, row) =>
    card.querySelectorAll("dd").forEach((figure, column) => {
      figure.style.setProperty("--share", `${(100 * costs[row][column]) / highest(column) || 0}%`);
    }),
  );
}

function wireVariant(variant) {
  const { card, canvas } = variant;
  for (const side of ["a", "b"]) {
    byId(`choose-${side}`).add(new Option(card.querySelector("h2").textContent));
    card.querySelector(`.as-${side}`).addEventListener("click", () => choose(side, variant));
  }
  canvas.addEventListener("dblclick", () => update({ view: "wipe", b: variant === state.a ? state.b : variant }));
  onDrag(canvas, canvas, (from, to) => moveView(canvas, from, to, 1));
  onWheel(canvas, canvas);
  new IntersectionObserver((sightings) => {
    variant.onScreen = sightings.at(-1).isIntersecting;
    if (!variant.onScreen) canvas.width = canvas.height = 0;
    update();
  }, { root: document.querySelector("main"), rootMargin: "100px" }).observe(canvas);
}

function wirePage() {
  for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
  for (const { card } of variants) card.querySelector(".copy").addEventListener("click", () => copyCommand(card));
  for (const side of ["a", "b"]) {
    byId(`choose-${side}`).addEventListener("change", ({ target }) => choose(side, rendered[target.selectedIndex]));
  }
  byId("gain").addEventListener("input", ({ target }) => update({ gain: 2 ** target.value }));
  byId("scrub").addEventListener("input", ({ target }) => update({ playing: false, frame: Number(target.value) }));
  onDrag(stage, stage, (from, to) => moveView(stage, from, to, 1));
  onDrag(byId("divider"), stage, (_, to) => moveSplit(to.x / stage.clientWidth));
  onWheel(byId("stage"), stage);
  document.addEventListener("keydown", onKey);
  // After a click, the space bar should play, and not press that button again.
  document.addEventListener("click", ({ detail, target }) => detail > 0 && target.matches("button") && target.blur());
  new ResizeObserver(() => update()).observe(document.querySelector("main"));

  byId("scrub").max = frameNumbers.length - 1;
  byId("transport").hidden = frameNumbers.length < 2;
  const columns = variants.length <= 3 ? variants.length : Math.ceil(Math.sqrt(variants.length));
  document.body.style.setProperty("--columns", columns);
}

rendered.forEach(wireVariant);
wirePage();
drawCostBars();
update();
