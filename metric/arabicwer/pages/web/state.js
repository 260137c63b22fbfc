// The page's one state, and every change to it. Nothing here touches the document: view.js draws the state.
//
// A form's values are never changed in place. A request holds the values that it was made from, and so does its result,
// so a result is stale exactly when its values differ from the form's.

const data = JSON.parse(document.getElementById("data").textContent);
const blank = Object.fromEntries(data.fields.map((field) => [field.name, field.default]));

const state = {
  language: "en",
  tab: "score",
  /** Each field's value. A file field holds a list of {id, name, size, stamp}; files.js has their contents. */
  values: { ...blank, ...data.opening },
  /** The user's own forms that an example took the place of, the latest last. */
  kept: [],
  /** The `items` of a `field` that the latest choice of files replaced, for as long as the field is what it then `held`. */
  replaced: {},
  /** The box that could not take a dropped file, as `field`, for as long as the form has the same `values`. */
  refusedDrop: {},
  /** For each action: `asked`, the latest request; `shown`, the latest answer; `failure`, why none came. */
  score: {},
  normalise: {},
  /** How many downloads are being made. */
  downloads: 0,
  /** The scorer's progress in loading, as {megabytes}, or why it failed, as {broken}. Empty once it is ready. */
  engine: {},
  /** Whether the browser refused to keep the form for a reload. */
  unsaved: false,
};

/** The values that an action reads: pasted text and files stand in for each other, so only one of them counts. */
function inputsOf(action, values = state.values) {
  const unused = values.source === "files" ? "text" : "files";
  const fields = data.fields.filter((field) => field.action === action && field.section !== unused);
  return Object.fromEntries(fields.map(({ name }) => [name, values[name]]));
}

const equal = (a, b) => a === b || (typeof a === "object" && JSON.stringify(a) === JSON.stringify(b));
const sameInputs = (a, b) => Object.keys(a).every((name) => equal(a[name], b[name]));

/** "working", "failed", "stale", "current", or "none" before the first request. */
function standing(action) {
  const { asked, shown, failure } = state[action];
  if (asked?.pending) return "working";
  if (failure) return "failed";
  if (!shown) return "none";
  return sameInputs(shown.inputs, inputsOf(action)) ? "current" : "stale";
}

function edit(changes) {
  state.values = withoutLeftovers({ ...state.values, ...changes });
  changed();
}

/** An example's second system is folded out of sight, so it goes once either box is no longer the example's. */
function withoutLeftovers(values) {
  const example = Object.values(data.examples).find(({ second_hypotheses }) => second_hypotheses === values.second_hypotheses);
  if (!example) return values;
  const isEdited = ["references", "hypotheses"].every((box) => {
    const [own, original] = [values, example].map((form) => form[box].trimEnd().split("\n"));
    return own.length === original.length && own.some((line, at) => line === original[at]);
  });
  const hasFiles = values.source === "files" && filesOf(values).length > 0;
  return isEdited && !hasFiles ? values : { ...values, second_hypotheses: "" };
}

/** Ask for a result. A later request for the same action cancels this one, whose answer is then never shown. */
async function ask(action, inputs = inputsOf(action)) {
  const slot = state[action];
  slot.asked?.cancel?.abort();
  const asked = (slot.asked = { inputs, pending: true, cancel: new AbortController() });
  draw();
  const answer = await send({ action, inputs }, asked.cancel.signal);
  if (slot.asked !== asked) return false;
  asked.pending = false;
  slot.failure = answer.failure;
  if (!answer.failure) slot.shown = { inputs, ...answer };
  draw();
  return true;
}

/** Resolves to the calculator's answer, or to {failure}, which is the key of a phrase. It never rejects. */
async function send({ inputs, ...request }, signal) {
  try {
    const body = JSON.stringify({ ...request, language: state.language, values: await withContents(inputs) });
    return await engine.ask(body, signal);
  } catch (error) {
    if (!signal?.aborted) console.error(error);
    return { failure: "page.failed" };
  }
}

/** A download is of the form as it stands, so the result on the screen is brought up to date first. */
async function download(format) {
  if (standing("score") !== "current" && !(await ask("score"))) return;
  const { shown, failure } = state.score;
  if (failure || shown.refused) return;
  state.downloads += 1;
  draw();
  const answer = await send({ action: "download", format, inputs: shown.inputs });
  state.downloads -= 1;
  if (answer.file) saveFile(answer.file);
  else if (state.score.shown === shown) state.score.failure = answer.failure ?? "page.failed";
  draw();
}

/** Each result is worded again from the values that it was computed from. */
function setLanguage(language) {
  state.language = language;
  for (const action of ["score", "normalise"]) if (state[action].asked) ask(action, state[action].asked.inputs);
  changed();
}

function setTab(tab) {
  state.tab = tab;
  if (standing(tab) === "none") ask(tab);
  changed();
}

const scoreFields = data.fields.filter((field) => field.action === "score");
const scoreForm = (values) => Object.fromEntries(scoreFields.map(({ name }) => [name, values[name] ?? blank[name]]));

/** Whether the form holds text or files that no example would bring back. */
function holdsOwnWork() {
  const written = scoreFields.filter(({ kind }) => ["texts", "line", "files"].includes(kind));
  const matches = (example) => written.every(({ name }) => equal(state.values[name], example[name] ?? blank[name]));
  return ![{}, ...Object.values(data.examples)].some(matches);
}

function showExample(name) {
  if (holdsOwnWork()) state.kept.push(scoreForm(state.values));
  edit(scoreForm(data.examples[name]));
}

/** Bring back the latest form that was put aside. Any work in its place is put aside in turn. */
function restore() {
  const form = state.kept.pop();
  if (holdsOwnWork()) state.kept.unshift(scoreForm(state.values));
  edit(form);
  ask("score");
}

function changed() {
  const { language, tab, values, kept } = state;
  state.unsaved = !remember({ language, tab, values, kept, search: location.search }, [values, ...kept].flatMap(filesOf));
  draw();
}
