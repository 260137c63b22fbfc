// The page's controls. Reading, scoring and rendering are all the Python package's, in the worker.
const { examples, fileBytes, phrases, opening } = JSON.parse(document.getElementById("data").textContent);
const worker = new Worker("worker.js", { type: "module" });
const status = document.getElementById("status");
const latest = {};
let language;

function announce(key) {
  status.dataset.say = key;
  status.textContent = phrases[language][key] ?? "";
}

async function valuesOf(form) {
  const data = new FormData(form);
  const values = { ...Object.fromEntries(data), extra_policies: data.getAll("extra_policies") };
  for (const { dataset } of form.querySelectorAll("[data-picker]")) {
    values[dataset.picker] = await arabicwerFiles.read(dataset.picker, fileBytes);
  }
  return values;
}

async function submit(action) {
  const { port1, port2 } = (latest[action] = new MessageChannel());
  const result = document.getElementById(`${action}-result`);
  result.ariaBusy = "true";
  announce(document.body.dataset.ready ? "page.working" : "page.loading");
  worker.postMessage({ action, values: await valuesOf(document.forms[action]), language }, [port2]);
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  if (latest[action].port1 !== port1) return;
  result.innerHTML = data.html ?? "";
  result.ariaBusy = "false";
  announce(data.error ? "error.loading" : "");
  if (data.error) console.error(data.error);
}

function setLanguage(chosen) {
  language = chosen;
  Object.assign(document.documentElement, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
  for (const picker of document.querySelectorAll(".aw-picker")) picker.dir = document.dir;
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = phrases[language][element.dataset.say] ?? element.textContent;
  }
  for (const button of document.querySelectorAll("[data-language]")) {
    button.ariaPressed = button.dataset.language === language;
  }
}

function showTab(name) {
  for (const button of document.querySelectorAll("[data-tab]")) {
    button.ariaPressed = button.dataset.tab === name;
    document.getElementById(`${button.dataset.tab}-tab`).hidden = button.dataset.tab !== name;
  }
}

function showExample(name) {
  const form = document.forms.score;
  form.reset();
  arabicwerFiles.clear();
  for (const box of form.querySelectorAll("textarea")) box.value = examples[name][box.name] ?? "";
  document.getElementById("more").open = "second_hypotheses" in examples[name];
  submit("score");
}

document.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.tab) showTab(dataset.tab);
  if (dataset.example) showExample(dataset.example);
  if (dataset.language) {
    setLanguage(dataset.language);
    for (const form of document.forms) submit(form.name);
  }
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target.name);
});
document.addEventListener("change", ({ target }) => {
  if (target.closest(".actions")) submit(target.form.name);
});
worker.onerror = () => announce("error.loading");

const wanted = new URLSearchParams(location.search).get("lang") ?? navigator.language;
setLanguage(wanted.startsWith("ar") ? "ar" : "en");
document.getElementById("score-result").innerHTML = opening[language];
await submit("normalise");
document.body.dataset.ready = "true";
