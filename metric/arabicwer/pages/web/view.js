// Draws the state. It changes only what differs, so that typing, selections and the explorer's filters are left alone.

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function say(key, fields = {}) {
  return data.phrases[state.language][key]?.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

const drawn = new Map();

/** Run `redraw` unless `part` was last drawn from the very same `sources`. */
function when(part, sources, redraw) {
  if (drawn.get(part)?.every((source, at) => source === sources[at])) return;
  drawn.set(part, sources);
  redraw();
}

function press(attribute, chosen) {
  for (const button of all(`[data-${attribute}]`)) button.setAttribute("aria-pressed", button.dataset[attribute] === chosen);
}

/** If drawing hides or removes the control that has the focus, the nearest part around it takes the focus over. */
function draw() {
  const around = [];
  for (let part = document.activeElement; part && part !== document.body; part = part.parentElement) around.push(part);
  drawParts();
  const isShown = (part) => part.getClientRects().length > 0;
  if (around.length && !isShown(around[0])) {
    (around.find((part) => part.hasAttribute("tabindex") && isShown(part)) ?? byId("main")).focus({ preventScroll: true });
  }
}

function drawParts() {
  when("language", [state.language], drawLanguage);
  press("tab", state.tab);
  document.title = `${say(`page.${state.tab}_tab`)} · arabicwer`;
  press("source", state.values.source);
  for (const source of ["text", "files"]) byId(`${source}-source`).hidden = source !== state.values.source;
  for (const field of data.fields) when(field, [state.values[field.name], state.language], () => drawField(field));
  when("drop", [state.refusedDrop, state.values, state.language], drawRefusedDrop);
  when("in use", [state.values, state.language], drawOptionsInUse);
  byId("restore").hidden = !state.kept.length;
  for (const action of ["score", "normalise"]) drawOutcome(action);
  drawEngine();
}

function drawLanguage() {
  Object.assign(document.documentElement, { lang: state.language, dir: state.language === "ar" ? "rtl" : "ltr" });
  for (const element of all("[data-say]")) element.textContent = say(element.dataset.say) ?? element.textContent;
  press("language", state.language);
}

function readField({ name, kind }) {
  if (kind === "choices") return all(":checked", byId(name)).map((box) => box.value);
  return kind === "switch" ? byId(name).checked : byId(name).value;
}

function drawField({ name, kind }) {
  const value = state.values[name];
  const control = byId(name);
  if (kind === "files") control.querySelector("ul").replaceChildren(...fileRows(name), ...replacementRows(name));
  else if (kind === "choices") for (const box of all("input", control)) box.checked = value.includes(box.value);
  else if (kind === "switch") control.checked = value;
  else if (control && control.value !== value) control.value = value;
  if (kind === "texts") {
    const count = value.replace(/\n$/, "").split("\n").length.toLocaleString("en");
    document.querySelector(`[data-lines="${name}"]`).textContent = value && say("page.lines", { count });
  }
}

/** A row for each file, and one for each folder. */
function fileRows(field) {
  const groups = Map.groupBy(state.values[field], itemOf);
  return [...groups].map(([name, files]) => {
    const kilobytes = Math.ceil(files.reduce((total, file) => total + file.size, 0) / 1000).toLocaleString("en");
    const lost = files.some(isLost);
    const about = lost ? "page.lost" : name.endsWith("/") ? "page.folder_size" : "page.file_size";
    const onclick = () => edit({ [field]: state.values[field].filter((file) => !files.includes(file)) });
    const remove = make("button", { type: "button", ariaLabel: say("page.remove", { name }), onclick }, "✕");
    const size = make("small", {}, say(about, { kilobytes, count: files.length }));
    return make("li", { className: lost ? "lost" : "" }, make("bdi", {}, name), size, remove);
  });
}

function replacementRows(field) {
  const { held, items } = state.replaced;
  if (held !== state.values[field] || !items.length) return [];
  const names = `\u2068${items.map(([entry]) => itemOf(entry)).join(", ")}\u2069`;
  const keep = make("button", { type: "button" }, say("page.keep_both"));
  keep.dataset.keep = "both";
  return [make("li", { className: "replaced" }, make("span", { role: "status" }, say("page.replaced", { names })), keep)];
}

function drawRefusedDrop() {
  const { field, values } = state.refusedDrop;
  for (const note of all("[data-refusal]")) {
    note.textContent = note.dataset.refusal === field && values === state.values ? say("page.not_text") : "";
  }
}

/** Names the folded options that are set, so that none changes a score unseen. */
function drawOptionsInUse() {
  const set = data.fields.filter(({ name }) => byId("more").contains(byId(name)) && !equal(state.values[name], blank[name]));
  byId("in-use").replaceChildren(...set.map(({ name }) => make("span", {}, say(`field.${name}`))));
}

/** The explorer keeps its search in the address. That outlasts a reload and a change of language, but not of the input. */
function forgetSearch(inputs) {
  const searched = drawn.get("searched") ?? inputs;
  if (location.hash && !sameInputs(searched, inputs)) history.replaceState(null, "", location.href.split("#")[0]);
  drawn.set("searched", inputs);
}

function drawOutcome(action) {
  const { shown, failure } = state[action];
  const [outcome, now] = [byId(`${action}-outcome`), standing(action)];
  byId(`${action}-tab`).hidden = state.tab !== action;
  if (action === "score" && shown) forgetSearch(shown.inputs);
  when(action, [shown], () => (byId(`${action}-result`).innerHTML = shown?.html ?? ""));
  outcome.dataset.state = now;
  byId(`${action}-result`).ariaBusy = now === "working";

  const working = "megabytes" in state.engine ? "page.waiting" : "page.working";
  const downloading = action === "score" && state.downloads ? "page.downloading" : undefined;
  const key = { working, failed: failure, stale: "page.stale" }[now] ?? downloading;
  when(outcome, [key, state.language], () => {
    const [notice, retry] = [outcome.firstElementChild, { stale: "page.update", failed: "page.retry" }[now]];
    notice.hidden = !key;
    notice.classList.toggle("aw-error", now === "failed");
    notice.classList.toggle("aw-calm", !retry);
    notice.firstElementChild.textContent = say(key) ?? "";
    Object.assign(notice.lastElementChild, { hidden: !retry, textContent: say(retry) ?? "" });
  });
}

function drawEngine() {
  const { megabytes, broken } = state.engine;
  const status = megabytes !== undefined ? say("page.loading", { megabytes }) : state.unsaved ? say("page.unsaved") : "";
  when("status", [status], () => (byId("status").textContent = status));
  when("broken", [broken, state.language], () => {
    byId("broken").hidden = !broken;
    byId("broken").firstElementChild.replaceChildren(say("page.broken"), " ", make("bdi", {}, broken ?? ""));
  });
  document.body.toggleAttribute("data-ready", megabytes === undefined && !broken);
}

/** Bring an action's result, or its error, onto the screen, unless enough of it is there already. */
function reveal(action) {
  const outcome = byId(`${action}-outcome`);
  const { top, height } = outcome.getBoundingClientRect();
  // Inside another site's frame, the window's height says nothing of what is on the screen.
  const seen = window === parent && top >= 0 && top + Math.min(height, 320) <= innerHeight;
  if (!seen) outcome.scrollIntoView({ block: height > innerHeight ? "start" : "nearest" });
}

/** Go to a field that an error names. */
function showField(name) {
  const { section } = data.fields.find((field) => field.name === name);
  if (section === "text" || section === "files") edit({ source: section });
  byId("more").open ||= byId("more").contains(byId(name));
  byId(name).scrollIntoView({ block: "center" });
  byId(name).focus();
}
