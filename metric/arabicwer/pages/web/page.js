// Connects the user's actions to the state, and starts the page.

async function submit(action) {
  if (state.engine.broken) engine.start();
  const answered = ask(action);
  reveal(action);
  const [focused, inputs] = [document.activeElement, inputsOf(action)];
  // Someone who has gone on typing meanwhile is not pulled away.
  if ((await answered) && document.activeElement === focused && sameInputs(inputs, inputsOf(action))) reveal(action);
}

const clicks = {
  language: setLanguage,
  tab: setTab,
  source: (source) => edit({ source }),
  example(name) {
    showExample(name);
    submit("score");
  },
  keep: keepBoth,
  restore,
  download,
  field: showField,
  restart: () => submit(state.tab),
};

document.addEventListener("click", ({ target }) => {
  for (const [name, value] of Object.entries(target.closest("button")?.dataset ?? {})) clicks[name]?.(value);
});

for (const form of document.forms) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(form.dataset.action);
  });
  form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  });
  form.addEventListener("input", ({ target }) => {
    const field = data.fields.find(({ name }) => name === target.name);
    if (!field) return;
    edit({ [field.name]: readField(field) });
    if (field.kind !== "texts" && target.closest(".actions")) ask(field.action);
  });
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    addItems(target.closest("[data-picker]").dataset.picker, chosenItems(target));
    target.value = "";
  });
}

/** The field that takes a drop. The two main boxes stand for their sides' files, and the page at large for the references. */
function dropTarget({ target }) {
  const box = target.closest?.(".texts")?.querySelector("textarea").id;
  const sides = { references: "reference_files", hypotheses: "hypothesis_files" };
  const elsewhere = state.tab === "normalise" ? "text" : "reference_files";
  return target.closest?.("[data-picker]")?.dataset.picker ?? sides[box] ?? box ?? elsewhere;
}

// A file that is dropped anywhere would otherwise take the page's place.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const { name, kind, section } = data.fields.find((field) => field.name === dropTarget(event));
    byId(name).classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    const items = await droppedItems(event.dataTransfer);
    if (kind === "texts") return fillBox(name, items);
    if (section === "files") edit({ source: "files" });
    addItems(name, items);
  });
}

addEventListener("beforeunload", (event) => state.unsaved && holdsOwnWork() && event.preventDefault());

function begin() {
  const opening = state.values;
  const saved = recall();
  const linked = new URLSearchParams(location.search).get("lang");
  const wanted = (saved?.search === location.search ? saved.language : linked) ?? saved?.language ?? navigator.language;
  state.language = wanted.startsWith("ar") ? "ar" : "en";
  state.tab = saved?.tab ?? state.tab;
  state.kept = saved?.kept.map(scoreForm) ?? [];
  state.values = { ...opening, ...saved?.values };
  // On a slow link, the boxes can be typed in before this script runs.
  for (const field of data.fields.filter(({ kind }) => kind === "texts")) {
    if (readField(field) !== opening[field.name]) state.values[field.name] = readField(field);
  }
  recoverFiles([state.values, ...state.kept].flatMap(filesOf));

  const inputs = inputsOf("score", opening);
  if (sameInputs(inputs, inputsOf("score"))) state.score = { asked: { inputs }, shown: { inputs, html: data.scored[state.language] } };
  engine.start();
  if (standing(state.tab) === "none") ask(state.tab);
  draw();
}

begin();
