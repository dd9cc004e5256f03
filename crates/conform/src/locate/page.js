const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const VERDICTS = ["right", "unjudged", "wrong"];
const COLOURS = ["#4a86c5", "#d98a00", "#d1342b"];
const ROWS_ON_A_PAGE = 100;
const AXIS_WIDTH = 48;

/** `jit(f)/layer3/mlp/add at model.py:7:1` is in `jit(f)/layer3/mlp`. */
const layerOf = (origin) => origin.split(" at ")[0].split("/").slice(0, -1).join("/");
const steps = data.steps.map(([op, trips, verdict, share, ulps, drift], number) => {
  const [name, type, line, origin] = data.ops[op];
  return { number, name, type, line, origin, layer: layerOf(origin), trip: trips.join(", "), verdict, share, ulps, drift };
});

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function figure(number) {
  if (number === null) return "";
  if (number >= 1e300) return "∞";
  return number === 0 || (number >= 0.01 && number < 1e6) ? String(number) : number.toExponential(1);
}

function drawMap(canvas, rows) {
  [canvas.width, canvas.height] = [rows[0].length, rows.length];
  const cell = Math.max(2, Math.min(16, Math.floor(640 / canvas.width), Math.floor(200 / canvas.height)));
  canvas.style.width = `${cell * canvas.width}px`;
  const pen = canvas.getContext("2d");
  pen.fillStyle = COLOURS[2];
  rows.forEach((row, y) => [...row].forEach((digit, x) => {
    pen.globalAlpha = digit === "0" ? 0 : 0.4 + digit / 15;
    pen.fillRect(x, y, 1, 1);
  }));
}

function showFaults() {
  byId("verdict").textContent = ["No op is wrong", "Cannot judge", "The back end is wrong"][data.verdict];
  byId("summary").textContent = data.summary;
  for (const group of data.groups) {
    const card = add(byId("faults"), "article", "", VERDICTS[group.verdict]);
    add(card, "h2", group.message);
    group.members.forEach((member, position) => {
      const details = Object.assign(add(card, "details"), { open: position === 0 });
      const place = [member.op, member.line && `line ${member.line}`, member.origin];
      add(details, "summary", place.filter(Boolean).join(" · "));
      add(details, "p", member.help);
      if (member.map) {
        add(details, "p", `${member.where} (shape [${member.shape.join(", ")}]; the last dimension runs across)`);
        drawMap(add(details, "canvas", "", "map"), member.map);
      }
    });
  }
  for (const note of data.notes) add(add(byId("faults"), "article", "", "unjudged"), "p", note);
}

/** A dot for each step, on a scale from 10 to the `least` up to 10 to the `most`. */
function drawChart(canvas, key, least, most, marked) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const y = (power) => 8 + ((height - 16) * (most - Math.min(most, Math.max(least, power)))) / (most - least);
  pen.font = "11px system-ui";
  for (let power = least; power <= most; power += 2) {
    const isBound = power === marked;
    pen.fillStyle = isBound ? COLOURS[2] : "#8884";
    pen.fillRect(AXIS_WIDTH, y(power), width, 1);
    pen.fillStyle = "#888";
    pen.fillText(isBound ? "bound" : `1e${power}`, 0, y(power) + 4);
  }
  for (const verdict of [0, 1, 2]) {
    const size = verdict ? 7 : steps.length > 2000 ? 2 : 3;
    pen.fillStyle = COLOURS[verdict];
    for (const step of steps) {
      if (step.verdict !== verdict || step[key] === null) continue;
      const x = AXIS_WIDTH + ((step.number + 0.5) / steps.length) * (width - AXIS_WIDTH);
      pen.fillRect(x - size / 2, y(Math.log10(step[key])) - size / 2, size, size);
    }
  }
}

function drawCharts() {
  drawChart(byId("own"), "share", -4, 4, 0);
  drawChart(byId("drift"), "drift", -8, 0);
}

/** The worst step within a few pixels of the pointer. */
function pointedAt(event) {
  const perPixel = steps.length / (event.target.clientWidth - AXIS_WIDTH);
  const at = (offset) => Math.min(steps.length - 1, Math.max(0, Math.floor((event.offsetX + offset - AXIS_WIDTH) * perPixel)));
  return steps.slice(at(-4), at(4) + 1).reduce((a, b) => ((b.verdict - a.verdict || b.share - a.share) > 0 ? b : a));
}

const COLUMNS = [
  ["Step", "number"], ["Op", "name"], ["Type", "type"], ["Line", "line"], ["Trip", "trip"],
  ["Verdict", "verdict", (verdict) => VERDICTS[verdict]], ["Share of bound", "share", figure],
  ["ULPs", "ulps", figure], ["Error so far", "drift", figure], ["Origin", "origin"],
];
const view = { key: "number", direction: 1, start: 0, rows: steps, chosen: null };

function selectRows() {
  const [layer, words] = [byId("layer").value, byId("filter").value.toLowerCase()];
  const isInLayer = (step) => !layer || `${step.layer}/`.startsWith(`${layer}/`);
  view.rows = steps.filter((step) => isInLayer(step) && `${step.name} ${step.origin}`.toLowerCase().includes(words));
  const { key, direction } = view;
  view.rows.sort((a, b) => direction * (a[key] < b[key] ? -1 : Number(a[key] > b[key])));
  showRows(0);
}

function showRows(start) {
  const [body, rows] = [document.querySelector("tbody"), view.rows.slice(start, start + ROWS_ON_A_PAGE)];
  view.start = start;
  body.replaceChildren();
  for (const step of rows) {
    const row = add(body, "tr", "", VERDICTS[step.verdict] + (step === view.chosen ? " chosen" : ""));
    for (const [, key, show = (value) => value ?? ""] of COLUMNS) add(row, "td", show(step[key]));
  }
  document.querySelectorAll("th").forEach((heading, column) => {
    const order = view.direction > 0 ? "ascending" : "descending";
    heading.setAttribute("aria-sort", COLUMNS[column][1] === view.key ? order : "none");
  });
  byId("range").textContent = rows.length ? `${start + 1} to ${start + rows.length} of ${view.rows.length}` : "none";
  byId("earlier").disabled = start === 0;
  byId("later").disabled = start + ROWS_ON_A_PAGE >= view.rows.length;
}

function choose(step) {
  byId("layer").value = byId("filter").value = "";
  Object.assign(view, { key: "number", direction: 1, rows: steps, chosen: step });
  showRows(step.number - (step.number % ROWS_ON_A_PAGE));
  document.querySelector(".chosen").scrollIntoView({ block: "center" });
}

/** Each layer, and each that holds it, with the worst verdict inside. */
function listLayers() {
  const layers = new Map();
  for (const step of steps) {
    for (let parts = step.layer.split("/"), depth = 1; step.layer && depth <= parts.length; depth++) {
      const layer = parts.slice(0, depth).join("/");
      layers.set(layer, Math.max(layers.get(layer) ?? 0, step.verdict));
    }
  }
  byId("layer").append(new Option("All layers", ""));
  for (const [layer, verdict] of layers) byId("layer").append(new Option(verdict ? `${layer} (${VERDICTS[verdict]})` : layer, layer));
}

function showRun() {
  for (const [title, key, show] of COLUMNS) {
    add(add(document.querySelector("thead tr"), "th"), "button", title).addEventListener("click", () => {
      Object.assign(view, { key, direction: view.key === key ? -view.direction : show ? -1 : 1 });
      selectRows();
    });
  }
  for (const chart of document.querySelectorAll(".chart")) {
    chart.addEventListener("click", (event) => choose(pointedAt(event)));
    chart.addEventListener("mousemove", (event) => {
      const { number, name, share, origin } = pointedAt(event);
      byId("pointed").textContent = `Step ${number}: ${name} uses ${figure(share)} of its bound. ${origin}`;
    });
  }
  byId("layer").addEventListener("change", selectRows);
  byId("filter").addEventListener("input", selectRows);
  byId("earlier").addEventListener("click", () => showRows(view.start - ROWS_ON_A_PAGE));
  byId("later").addEventListener("click", () => showRows(view.start + ROWS_ON_A_PAGE));
  addEventListener("resize", drawCharts);
  listLayers();
  showRows(0);
  drawCharts();
}

showFaults();
byId("run").hidden = steps.length === 0;
if (steps.length) showRun();
