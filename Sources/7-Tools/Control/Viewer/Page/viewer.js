// What comes from the daemon is only ever put into the page as text.

const $ = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const MOST_ROWS = 2000;
const GRAPHED_FRAMES = 300;
const STAGES = ["simulate", "render", "present"];

let outputs = [];
let scenes = [];
let frames = [];
let framesSeen = 0;
let instance = null;
let isPictureStale = true;
let selection = null;

async function post(method, params = {}) {
  const response = await fetch(method, { method: "POST", body: JSON.stringify(params) });
  if (response.ok) return response;
  throw new Error(response.status === 403 ? await response.text() : (await response.json()).error.message);
}

const call = async (method, params) => (await post(method, params)).json();
const currentOutput = () => outputs.find((output) => output.name === $("output").value);

function element(tag, text, ...children) {
  const node = document.createElement(tag);
  node.append(text, ...children);
  return node;
}

function brief(value) {
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  if (Array.isArray(value)) return value.map(brief).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

// Runs `step` for ever. It rests at least as long as it worked, so that a small board is not kept busy by its viewer.
async function repeat(milliseconds, step) {
  for (;;) {
    const start = performance.now();
    if (!document.hidden) await step().catch(() => {});
    await pause(Math.max(milliseconds, performance.now() - start));
  }
}

async function updateStatus() {
  try {
    const [info, stats] = await Promise.all([call("info"), call("stats")]);
    if (JSON.stringify(info.outputs) !== JSON.stringify(outputs) || info.instance !== instance) {
      const chosen = $("output").value;
      ({ outputs, instance } = info);
      const label = (output) => (output.connected ? `${output.size.join("×")}, ${brief(output.refresh)} Hz` : "unplugged");
      $("output").replaceChildren(...outputs.map((output) => new Option(`${output.name}: ${label(output)}`, output.name)));
      if (outputs.some((output) => output.name === chosen)) $("output").value = chosen;
      isPictureStale = true;
    }
    const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
    const facts = [`${stats.layers} layers`, `${stats.animations} animations`];
    facts.push(`${mebibytes(stats.textureBytes)} of textures`);
    if ("memoryBytes" in stats) facts.push(`${mebibytes(stats.memoryBytes)} of memory`);
    $("status").textContent = facts.join(" · ");
    document.body.classList.remove("offline");
    await updateTree(info.scenes);
  } catch (error) {
    $("status").textContent = error instanceof TypeError ? "laminactl view has ended" : error.message;
    document.body.classList.add("offline");
  }
}

// The picture

async function updatePicture() {
  const news = await call("frames", { after: framesSeen });
  const own = news.frames.filter((frame) => frame.output === $("output").value);
  framesSeen = news.count;
  frames = frames.concat(own).slice(-GRAPHED_FRAMES);
  drawGraph();
  if (!own.length && !isPictureStale) return;
  const picture = await createImageBitmap(await (await post("snapshot", { output: $("output").value })).blob());
  isPictureStale = false;
  Object.assign($("screen"), { width: picture.width, height: picture.height });
  $("screen").getContext("2d").drawImage(picture, 0, 0);
  $("stage").style.setProperty("--aspect", picture.width / picture.height);
  $("overlay").setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
  picture.close();
}

// How a scene's root lies in the picture: scaled to fit, and centred.
async function placeOfRoot(scene) {
  const [x, y, width, height] = (await call("get", { scene, id: "root", keyPath: "bounds" })).presentation;
  const scale = Math.min($("screen").width / width, $("screen").height / height);
  const left = ($("screen").width - width * scale) / 2 - x * scale;
  return { scale, left, top: ($("screen").height - height * scale) / 2 - y * scale };
}

// Touches, the wheel and keys

const slots = new Map();
const unsentInput = [];
const POINTS_PER_LINE = 20;
const EVDEV_NAMES = { Escape: "ESC", ArrowLeft: "LEFT", ArrowRight: "RIGHT", ArrowUp: "UP", ArrowDown: "DOWN" };
const NAMED_KEYS = /^(Enter|Tab|Backspace|Delete|Insert|Home|End|PageUp|PageDown|F[1-4])$/;

function pixelOf(event) {
  const box = $("screen").getBoundingClientRect();
  const scale = $("screen").width / box.width;
  return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
}

// One at a time, so that they arrive in order; a move or a turn that still waits is merged with a newer one.
async function sendInput(method, params) {
  const last = unsentInput.length > 1 ? unsentInput.at(-1).params : {};
  if (params.phase === "move" && last.phase === "move" && last.slot === params.slot) {
    last.point = params.point;
  } else if (params.phase === "wheel" && last.phase === "wheel") {
    last.delta = last.delta.map((part, axis) => part + params.delta[axis]);
  } else if (unsentInput.push({ method, params }) === 1) {
    for (; unsentInput.length; unsentInput.shift()) await call(unsentInput[0].method, unsentInput[0].params).catch(() => {});
  }
}

for (const phase of ["down", "move", "up", "cancel"]) {
  $("screen").addEventListener(`pointer${phase}`, (event) => {
    if (phase === "down" && event.button === 0) {
      if ($("inspect").checked) return pick(pixelOf(event));
      let slot = 0;
      while ([...slots.values()].includes(slot)) slot++;
      slots.set(event.pointerId, slot);
      $("screen").setPointerCapture(event.pointerId);
    }
    if (!slots.has(event.pointerId)) return;
    sendInput("touch", { phase, point: pixelOf(event), slot: slots.get(event.pointerId), output: $("output").value });
    if (phase === "up" || phase === "cancel") slots.delete(event.pointerId);
  });
}

$("screen").addEventListener("wheel", (event) => {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : POINTS_PER_LINE;
  const delta = [event.deltaX * unit, event.deltaY * unit];
  sendInput("touch", { phase: "wheel", point: pixelOf(event), delta, output: $("output").value });
});

// Characters go as text, so that the browser's keyboard layout counts. A key never stays down, even if the page closes.
$("screen").addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const named = EVDEV_NAMES[event.key] ?? (NAMED_KEYS.test(event.key) || (isShortcut && event.key === "a") ? event.key : null);
  if (named) {
    const held = [event.shiftKey && "KEY_LEFTSHIFT", isShortcut && "KEY_LEFTCTRL"].filter(Boolean);
    for (const name of held) sendInput("key", { name, down: true });
    sendInput("key", { name: `KEY_${named.toUpperCase()}` });
    for (const name of held) sendInput("key", { name, down: false });
  } else if ([...event.key].length === 1 && !isShortcut) {
    sendInput("key", { text: event.key });
  } else {
    return;
  }
  event.preventDefault();
});

document.addEventListener("paste", (event) => {
  if (document.activeElement === $("screen")) sendInput("key", { text: event.clipboardData.getData("text").replace(/\s/g, " ") });
});

$("output").addEventListener("change", () => {
  frames = [];
  isPictureStale = true;
});

// The layers

const isOnScreen = (root) => (root.output || outputs[0]?.name) === $("output").value;

async function updateTree(names) {
  const dump = async (name) => ({ name, root: (await call("dump", { scene: name, resolved: true })).layer });
  const latest = await Promise.all(names.map(dump));
  if (JSON.stringify(latest) === JSON.stringify(scenes)) return;
  scenes = latest;
  drawTree();
}

function* layersOf(scene, layer, key, depth, role, parent) {
  const entry = { scene, layer, depth, role, parent, key: layer.id ? JSON.stringify([scene, layer.id]) : key };
  yield entry;
  for (const [index, sublayer] of (layer.sublayers ?? []).entries()) {
    yield* layersOf(scene, sublayer, `${key}/${index}`, depth + 1, null, entry);
  }
  if (layer.mask) yield* layersOf(scene, layer.mask, `${key}/mask`, depth + 1, "mask", entry);
}

const allLayers = () => scenes.flatMap(({ name, root }) => [...layersOf(name, { id: "root", ...root }, name, 0, `scene ${name}`)]);

// Without the transform.
function frameOf({ bounds = [0, 0, 0, 0], position = [0, 0], anchorPoint = [0.5, 0.5] }) {
  const [width, height] = bounds.slice(2);
  return [position[0] - width * anchorPoint[0], position[1] - height * anchorPoint[1], width, height];
}

const isLaidOut = ({ layer, parent, role }) => Boolean(layer.inset || (parent?.layer.layout && role !== "mask"));

function drawTree() {
  const layers = allLayers();
  selection = layers.find((entry) => entry.key === selection?.key) ?? layers[0];
  const rows = layers.slice(0, MOST_ROWS).map((entry) => {
    const { id, type = "layer", layout, string, contents } = entry.layer;
    const text = Array.isArray(string) ? string.map((run) => run.string ?? run).join("") : string;
    const frame = isLaidOut(entry) && `[${brief(frameOf(entry.layer))}]`;
    const notes = [entry.role, id && type !== "layer" && type, layout, text && `“${text}”`, contents, frame].filter(Boolean);
    const row = element("button", id ?? `(${type})`, element("span", notes.join(" ")));
    row.style.setProperty("--depth", entry.depth);
    row.classList.toggle("selected", entry === selection);
    row.addEventListener("click", () => select(entry));
    return row;
  });
  if (layers.length > MOST_ROWS) rows.push(element("span", `and ${layers.length - MOST_ROWS} more`));
  $("tree").replaceChildren(...rows);
}

function select(entry) {
  selection = entry;
  drawTree();
  const row = $("tree").querySelector(".selected");
  row?.focus();
  row?.scrollIntoView({ block: "nearest" });
}

async function pick([x, y]) {
  const backToFront = scenes.filter(({ root }) => isOnScreen(root));
  backToFront.sort((a, b) => (a.root.zPosition ?? 0) - (b.root.zPosition ?? 0));
  for (const { name } of backToFront.reverse()) {
    const { scale, left, top } = await placeOfRoot(name);
    const { id } = await call("hitTest", { scene: name, point: [(x - left) / scale, (y - top) / scale] });
    const entry = allLayers().find(({ scene, layer }) => scene === name && layer.id === id);
    if (entry && id !== "root") return select(entry);
  }
}

function cellFor(name, value) {
  if (["animations", "actions", "behaviors"].includes(name)) {
    return Object.assign(element("td", Object.keys(value).join(", ")), { title: JSON.stringify(value, null, 1) });
  }
  if (!name.endsWith("Color") || !Array.isArray(value)) return element("td", brief(value));
  const color = `#${value.map((part) => Math.round(part * 255).toString(16).padStart(2, "0")).join("")}`;
  const swatch = element("i", "");
  swatch.style.background = color;
  return element("td", swatch, color.replace(/ff$/, ""));
}

// A layer without an id cannot be asked about, so it shows only what the dump has of it.
async function updateSelection() {
  if (!selection) return;
  const { scene, layer } = selection;
  const { sublayers, mask, ...described } = layer;
  const { model = {}, presentation = {} } = layer.id ? await call("get", { scene, id: layer.id }) : {};
  const rows = Object.entries({ frame: frameOf(layer), ...described, ...presentation }).map(([name, value]) => {
    const row = element("tr", element("th", name), cellFor(name, value));
    const isAnimating = name in model && brief(model[name]) !== brief(value);
    row.className = isAnimating ? "animating" : name in described ? "" : "default";
    return row;
  });
  const text = (nodes) => [...nodes].map((row) => row.className + row.textContent).join("\n");
  if (text(rows) !== text($("properties").children)) $("properties").replaceChildren(...rows);
  const isOutlined = isOnScreen(scenes.find(({ name }) => name === scene).root);
  await drawBoxes(isOutlined ? selection : null, presentation.bounds ?? layer.bounds ?? [0, 0, 0, 0]);
}

// A percentage is of the width inside the parent's padding. What `auto` takes is not shown.
function marginOf(entry) {
  if (!isLaidOut(entry)) return [0, 0, 0, 0];
  const { layer, parent } = entry;
  const [, left, , right] = (!layer.inset && parent.layer.padding) || [0, 0, 0, 0];
  const whole = (parent.layer.bounds?.[2] ?? parent.layer.designSize?.[0] ?? $("screen").width) - left - right;
  return (layer.margin ?? [0, 0, 0, 0]).map((side) => (typeof side === "number" ? side : (parseFloat(side) * whole) / 100 || 0));
}

function inset([x, y, width, height], [top, left, bottom, right]) {
  return [x + left, y + top, Math.max(width - left - right, 0), Math.max(height - top - bottom, 0)];
}

// Outlines a layer, and shades its padding and its margin.
async function drawBoxes(entry, bounds) {
  const margin = entry ? marginOf(entry) : [];
  const padding = entry?.layer.padding ?? [];
  const own = entry ? await cornersOf(entry, bounds) : "";
  const ring = async (sides) => (sides.some(Boolean) ? `M${own}ZM${await cornersOf(entry, inset(bounds, sides))}Z` : "");
  const rings = await Promise.all([ring(padding), ring(margin.map((side) => -side))]);
  $("outline").setAttribute("points", entry?.parent ? own : "");
  $("padding").setAttribute("d", rings[0]);
  $("margin").setAttribute("d", rings[1]);
}

// A layer without an id is found from its nearest ancestor that has one, by the frames in between.
async function cornersOf({ scene, layer, parent }, [x, y, width, height]) {
  if (!layer.id) {
    const [frameX, frameY] = frameOf(layer);
    const [originX, originY] = layer.bounds ?? [0, 0];
    return cornersOf(parent, [x - originX + frameX, y - originY + frameY, width, height]);
  }
  const { scale, left, top } = await placeOfRoot(scene);
  const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  const converted = await Promise.all(corners.map((point) => call("convert", { scene, point, from: layer.id, to: "root" })));
  return converted.map(({ point }) => `${left + point[0] * scale},${top + point[1] * scale}`).join(" ");
}

// The frame times

function drawGraph() {
  const canvas = $("graph");
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  const fill = (color, ...box) => {
    context.fillStyle = style.getPropertyValue(`--${color}`);
    context.fillRect(...box);
  };
  const times = frames.map((frame) => STAGES.reduce((sum, stage) => sum + frame[`${stage}Ms`], 0)).sort((a, b) => a - b);
  const percentile = (percent) => times[Math.ceil((times.length * percent) / 100) - 1] ?? 0;
  const budget = 1000 / (currentOutput()?.refresh || 60);
  const scale = (height - 20) / Math.max(budget, percentile(99));
  const pitch = width / GRAPHED_FRAMES;
  frames.forEach((frame, index) => {
    const x = width - (frames.length - index) * pitch;
    let y = height;
    for (const stage of STAGES) {
      const length = frame[`${stage}Ms`] * scale;
      fill(stage, x, (y -= length), pitch * 0.8, length);
    }
    if (frame.missed) fill("missed", x, 0, pitch * 0.8, 4);
  });
  const line = Math.round(height - budget * scale);
  const label = `${budget.toFixed(1)} ms, one refresh`;
  context.font = "11px system-ui, sans-serif";
  fill("page", 0, line - 16, context.measureText(label).width + 24, 16);
  fill("text", 0, line, width, 0.5);
  context.fillText(label, 16, line - 4);
  const missed = frames.filter((frame) => frame.missed).length;
  $("figures").textContent = frames.length
    ? `p50 ${percentile(50).toFixed(1)} ms · p99 ${percentile(99).toFixed(1)} ms · ${missed} of ${frames.length} missed`
    : "nothing has been drawn yet";
}

await updateStatus();
repeat(1000, updateStatus);
repeat(33, updatePicture);
repeat(100, updateSelection);
