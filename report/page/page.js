"use strict";
// Names reach the page only as text nodes.

const byId = (id) => document.getElementById(id);
const about = JSON.parse(byId("about").textContent);
const sum = (list, value = (item) => item) => list.reduce((total, item) => total + value(item), 0);
const short = (path) => (path.startsWith(about.root) ? path.slice(about.root.length) : path);
const count = (number) => number.toLocaleString("en");

const units = JSON.parse(byId("calls").textContent).map(
  ([source, output, start, lane, fate, miss, detail, parts, saved, functions]) => ({
    name: short(source), output, start, lane, fate: about.fates[fate], miss, detail, parts, saved,
    functions, us: sum(parts),
  }),
);
const functions = [];
for (const unit of units) {
  const flat = unit.functions;
  for (let i = 0; i < flat.length; i += 3) {
    functions.push({ name: flat[i], kind: about.modes[flat[i + 1]], us: flat[i + 2], unit });
  }
}
const span = units.reduce((end, unit) => Math.max(end, unit.start + unit.us), 1);

function duration(us) {
  if (us < 1e6) return `${(us / 1e3).toFixed(us < 1e5 ? 1 : 0)} ms`;
  return us < 6e8 ? `${(us / 1e6).toFixed(1)} s` : `${(us / 6e7).toFixed(1)} min`;
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fillBar(bar, parts, whole) {
  parts.forEach((us, part) => {
    const piece = element("span", { title: `${about.parts[part]}: ${duration(us)}` });
    piece.style.cssText = `width: ${(100 * us) / whole}%; background: var(--part${part})`;
    bar.append(piece);
  });
  return bar;
}

// Shows the rows a page at a time. A column is [heading, cell for a row, class].
// Gives a function that shows only the rows that pass a test, under a label.
function table(id, rows, columns, searchedIn) {
  const body = element("tbody");
  const more = element("button");
  const search = element("input", { type: "search", placeholder: "Filter", ariaLabel: `Filter ${id}` });
  let shown = rows;
  function extend(size) {
    for (const row of shown.slice(body.rows.length, body.rows.length + size)) {
      const cells = columns.map(([, cell, className = ""]) => element("td", { className }, cell(row)));
      body.append(element("tr", {}, ...cells));
    }
    more.textContent = `Show more of ${count(shown.length)}`;
    more.hidden = body.rows.length === shown.length;
  }
  function show(test, label = search.value) {
    search.value = label;
    shown = rows.filter(test);
    body.replaceChildren();
    extend(10);
  }
  more.onclick = () => extend(100);
  search.oninput = () => show((row) => searchedIn(row).some((text) => text.includes(search.value)));
  const headings = columns.map(([heading, , className = ""]) => element("th", { className }, heading));
  if (searchedIn) byId(id).append(search);
  byId(id).append(element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body), more);
  extend(10);
  return show;
}

const costliestFirst = (rows) => rows.toSorted((one, other) => other.us - one.us);
const timeColumn = ["Time", (row) => duration(row.us), "number"];

function totalsBy(rows, keyOf) {
  return costliestFirst(
    [...Map.groupBy(rows, keyOf)].map(([key, group]) => ({ key, group, us: sum(group, (row) => row.us) })),
  );
}

function showSummary() {
  byId("subject").textContent = `${about.root}, from ${about.started}`;
  const hits = units.filter((unit) => unit.fate.startsWith("hit")).length;
  const parts = about.parts.map((_, part) => sum(units, (unit) => unit.parts[part]));
  const whole = Math.max(sum(parts), 1);
  const figures = {
    "Units": count(units.length),
    "Hits": count(hits),
    "Misses": count(units.length - hits),
    "First to last": duration(span),
    "In all calls": duration(whole),
    "Saved, by estimate": duration(sum(units, (unit) => unit.saved)),
  };
  for (const [name, value] of Object.entries(figures)) {
    byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  }
  fillBar(byId("shares"), parts, whole);
  parts.forEach((us, part) => {
    if (us === 0) return;
    const swatch = element("i");
    swatch.style.background = `var(--part${part})`;
    const share = ((100 * us) / whole).toFixed(0);
    byId("legend").append(element("li", {}, swatch, `${about.parts[part]} ${duration(us)} (${share}%)`));
  });
}

// Gives a function that shows one unit's functions.
function showTables() {
  const link = (text, onclick) => element("button", { onclick }, text);
  const showFunctions = table("functions", costliestFirst(functions), [
    ["Function", (row) => row.name],
    ["Unit", (row) => row.unit.name],
    ["Mode", (row) => row.kind[0], "short"],
    ["Reason", ({ kind: [, reason, guards] }) => reason + (guards.length ? `; guard: ${guards.join(", ")}` : "")],
    timeColumn,
  ], (row) => [row.name, row.unit.name]);
  function open(unit) {
    showFunctions((row) => row.unit === unit, unit.name);
    byId("functions").scrollIntoView();
  }

  const sorted = costliestFirst(units);
  const why = (unit) => unit.miss + (unit.detail && `: ${unit.detail}`);
  const showUnits = table("units", sorted, [
    ["Unit", (unit) => Object.assign(link(unit.name, () => open(unit)), { title: unit.output })],
    ["Outcome", (unit) => element("span", { title: why(unit) }, unit.fate), "short"],
    ["", (unit) => fillBar(element("div", { className: "bar" }), unit.parts, sorted[0].us), "short"],
    timeColumn,
  ], (unit) => [unit.name, unit.fate, why(unit)]);

  table("headers", costliestFirst(about.headers.map(([path, us, users]) => ({ name: short(path), us, users }))), [
    ["Header", (row) => row.name], ["Units", (row) => count(row.users), "number"], timeColumn,
  ], (row) => [row.name]);

  const sizeColumn = (heading) => [heading, (row) => count(row.group.length), "number"];
  table("misses", totalsBy(units.filter((unit) => unit.miss), why), [
    ["Reason", (row) => link(row.key, () => {
      showUnits((unit) => why(unit) === row.key, row.key);
      byId("units").scrollIntoView();
    })],
    sizeColumn("Units"), timeColumn,
  ]);
  table("modes", totalsBy(functions, (row) => row.kind[0]), [
    ["Mode", (row) => row.key], sizeColumn("Functions"), timeColumn,
  ]);

  const { models, frozen, last_retraining: last } = about.models;
  byId("retraining").textContent =
    (last ? `Last retraining: ${last}.` : "It has not been retrained.") + (frozen ? " It is frozen." : "");
  table("models", models.toReversed(), [
    ["Model", (row) => row.id], ["State", (row) => row.state, "short"], ["Origin", (row) => row.origin, "short"],
    ["Since", (row) => row.time ?? ""], ["Note", (row) => row.note ?? ""],
  ]);
  return open;
}

function showTimeline(open) {
  const canvas = byId("timeline");
  const pen = canvas.getContext("2d");
  const lanes = units.reduce((most, unit) => Math.max(most, unit.lane + 1), 1);
  const laneHeight = Math.max(2, Math.min(26, Math.floor(320 / lanes)));
  const axis = lanes * laneHeight;
  const colours = about.parts.map((_, part) => getComputedStyle(canvas).getPropertyValue(`--part${part}`));
  let [from, to, grip] = [0, span, null];
  const timeAt = (x) => from + (x / canvas.clientWidth) * (to - from);

  function draw() {
    const [width, height] = [canvas.clientWidth, axis + 20];
    canvas.style.height = `${height}px`;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const scale = width / (to - from);
    for (const unit of units) {
      if (unit.start > to || unit.start + unit.us < from) continue;
      const [left, top, size] = [(unit.start - from) * scale, unit.lane * laneHeight, unit.us * scale];
      // A unit too narrow for its parts takes the colour of the largest.
      const largest = unit.parts.indexOf(Math.max(...unit.parts));
      let x = left;
      unit.parts.forEach((us, part) => {
        const wide = size >= 4 ? (us * (size - 1)) / unit.us : Math.max(size, 1) * (part === largest);
        if (wide === 0) return;
        pen.fillStyle = colours[part];
        pen.fillRect(x, top, wide, laneHeight - 1);
        x += wide;
      });
      const label = unit.name.slice(unit.name.lastIndexOf("/") + 1);
      if (laneHeight < 14 || size < 6.5 * label.length + 8) continue;
      pen.fillStyle = "#000";
      pen.fillText(label, Math.max(left, 0) + 4, top + laneHeight / 2 + 3);
    }
    pen.fillStyle = getComputedStyle(byId("pointed")).color;
    const power = 10 ** Math.floor(Math.log10(100 / scale));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power * scale >= 100);
    for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
      const x = (tick * step - from) * scale;
      pen.fillRect(x, axis, 1, 16);
      pen.fillText(`${((tick * step) / 1e6).toFixed(Math.max(0, Math.ceil(6 - Math.log10(step))))} s`, x + 4, axis + 14);
    }
  }

  function unitAt({ offsetX, offsetY }) {
    const [early, late, lane] = [timeAt(offsetX - 1), timeAt(offsetX + 1), Math.floor(offsetY / laneHeight)];
    return units.find((unit) => unit.lane === lane && unit.start <= late && unit.start + unit.us >= early);
  }
  canvas.onpointermove = (event) => {
    const unit = unitAt(event);
    byId("pointed").textContent = unit ? `${unit.name}: ${unit.fate}, ${duration(unit.us)}` : "";
    if (grip === null) return;
    draw();
    pen.fillStyle = "#8886";
    pen.fillRect(grip, 0, event.offsetX - grip, axis);
  };
  canvas.onpointerdown = (event) => {
    grip = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  let opening;
  canvas.onpointerup = (event) => {
    if (grip === null) return;
    const ends = [grip, event.offsetX].sort((one, other) => one - other);
    const unit = unitAt(event);
    clearTimeout(opening);
    if (ends[1] - ends[0] > 4) [from, to] = ends.map(timeAt);
    else if (unit) opening = setTimeout(open, 300, unit); // It may be the start of a double click.
    grip = null;
    draw();
  };
  canvas.ondblclick = () => {
    clearTimeout(opening);
    [from, to] = [0, span];
    draw();
  };
  addEventListener("resize", draw);
  draw();
}

showSummary();
showTimeline(showTables());
