// Chosen files and downloads. Files travel inside requests and answers, so no server ever stores one.

/** A promise of each file's bytes in base64, by id. It gives null for a file that is too large or unreadable. */
const contents = new Map();

const filesOf = (values) => data.fields.filter(({ kind }) => kind === "files").flatMap(({ name }) => values[name]);

function asBase64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? null : (reader.result.split(",").slice(1).at(-1) ?? ""));
    reader.readAsDataURL(file);
  });
}

/** Start to read a file, and give its entry in the form. Two copies of a file that has not changed have one `stamp`. */
function entryOf({ name, file }) {
  const entry = { id: crypto.getRandomValues(new Uint32Array(2)).join(), name, size: file.size, stamp: `${file.size} ${file.lastModified} ${name}` };
  contents.set(entry.id, file.size > data.limits.bytes ? Promise.resolve(null) : asBase64(file));
  rememberContent(entry);
  return entry;
}

const rememberContent = ({ id }) => contents.get(id).then((text) => text === null || rememberFile(id, text));

/** After a reload, take back the contents that the browser had room to keep. */
function recoverFiles(files) {
  for (const { id } of files) {
    const content = recallFile(id);
    if (content !== null) contents.set(id, Promise.resolve(content));
  }
}

const isLost = ({ id }) => !contents.has(id);

/** The values as they are sent. Past a limit, just enough goes for the calculator to say which limit it is. */
async function withContents(inputs) {
  const values = { ...inputs };
  const fields = data.fields.filter(({ name }) => name in inputs);
  const files = fields.filter(({ kind }) => kind === "files").flatMap(({ name }) => inputs[name]);
  const fit = files.reduce((total, file) => total + file.size, 0) <= data.limits.bytes;
  const filled = async ({ id, name, size }) => ({ name, size, data: fit ? ((await contents.get(id)) ?? null) : null });
  let room = 2 * (data.limits.characters + 1); // a character is one or two UTF-16 units
  for (const { name, kind } of fields) {
    if (kind === "files") values[name] = await Promise.all(inputs[name].slice(0, data.limits.files + 1).map(filled));
    if (kind === "texts" || kind === "line") room -= (values[name] = inputs[name].slice(0, room).toWellFormed()).length;
  }
  return values;
}

function saveFile({ name, text }) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
