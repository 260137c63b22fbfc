// What a choice or a drop of files does to the form.
//
// A browser gives a file's name and not its place, so one name may be a corrected copy or another file altogether.

/** The name of the file, or of the chosen folder, that an entry belongs to. A folder's ends in a slash. */
const itemOf = ({ name }) => (name.includes("/") ? `${name.split("/")[0]}/` : name);

/** Whether a file inside a folder can be a transcript. */
const mayBeText = ({ name, file }) => !name.includes("/") || !(/^(audio|video|image)\//.test(file.type) || name.includes("/."));

/** An item's entries under a name that none of `held` has, such as "out (2)/" or "hyp (2).txt". */
function renamed(entries, held) {
  const [item, taken] = [itemOf(entries[0]), new Set(held.map(itemOf))];
  let name = item;
  for (let number = 2; taken.has(name); number++) name = item.replace(/\/$|(?<!^)(\.[^./]*)?$/, ` (${number})$&`);
  return entries.map((entry) => ({ ...entry, name: name + entry.name.slice(item.length) }));
}

/** Systems often write to folders of one name. Such a folder is a corrected copy only if some file in it is as it was. */
function isAnotherSystem(field, entries, namesakes) {
  const stamps = new Set(namesakes.map(({ stamp }) => stamp));
  return field === "hypothesis_files" && itemOf(entries[0]).endsWith("/") && !entries.some(({ stamp }) => stamps.has(stamp));
}

/** Add items to a field, each a list of {name, file}. One whose name is there takes its place, and "Keep both" undoes that. */
function addItems(field, items) {
  let held = state.values[field].filter((entry) => !isLost(entry));
  const [earlier, replaced] = [new Set(held), []];
  for (const files of items.map((item) => item.filter(mayBeText)).filter((item) => item.length)) {
    const entries = files.map(entryOf);
    const namesakes = held.filter((entry) => earlier.has(entry) && itemOf(entry) === itemOf(entries[0]));
    if (namesakes.length && !isAnotherSystem(field, entries, namesakes)) {
      held = held.flatMap((entry) => (entry === namesakes[0] ? entries : namesakes.includes(entry) ? [] : entry));
      replaced.push(namesakes);
    } else {
      held = [...held, ...renamed(entries, held)];
    }
  }
  state.replaced = { field, held, items: replaced };
  edit({ [field]: held });
}

/** Bring back the items that the latest choice replaced, under new names. */
function keepBoth() {
  const { field, items } = state.replaced;
  items.flat().forEach(rememberContent);
  edit({ [field]: items.reduce((held, entries) => [...held, ...renamed(entries, held)], state.values[field]) });
}

/** The items of a file input: its one folder, or each of its files. */
function chosenItems({ files, webkitdirectory }) {
  const named = [...files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  return webkitdirectory ? [named] : named.map((file) => [file]);
}

/** The items of a drop. It must be called while the event is being handled. */
function droppedItems({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return Promise.all(dropped.map(([entry, file]) => (entry?.isDirectory ? filesUnder(entry) : [{ name: file.name, file }])));
}

async function filesUnder(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((...settle) => entry.file(...settle)) }];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return files;
    for (const inner of batch) files.push(...(await filesUnder(inner)));
  }
}

/** Put a dropped file's text in a box. If it is not one file of UTF-8 text, the box says so. */
async function fillBox(field, items) {
  const [{ name, file } = {}, ...others] = items.flat();
  const isOneFile = file && !others.length && !name.includes("/") && file.size <= data.limits.bytes;
  const text = isOneFile ? await file.text().catch(() => null) : null;
  if (text !== null && !/[\0\ufffd]/.test(text)) return edit({ [field]: text.replace(/\r\n?/g, "\n") });
  state.refusedDrop = { field, values: state.values };
  draw();
}
