// Draws one utterance of a search: its header, and its alignment or those of several systems.

function drawUtterance(search, row, recordings) {
  const { table, systems } = search;
  const id = table.ids[row];
  const nth = table.rowsOf(id).indexOf(row) + 1;
  const href = fragmentOf(nth > 1 ? { utterance: id, nth } : { utterance: id });
  const link = element("a", { href, title: table.say("link") }, element("bdi", {}, id));
  const group = table.groups.length > 0 && element("bdi", {}, table.groups[table.group[row]] ?? "");
  const header = element("header", {}, link, group);
  const article = element("article", { className: "aw-pair" }, header);

  if (systems.length > 1) {
    article.append(drawCompared(search, row));
  } else {
    const [system] = systems;
    const counts = [..."SDIN"].map((letter) => `${letter} ${system[letter][row]}`).join(" · ");
    link.after(drawRate(system, row), element("bdi", { dir: "ltr" }, counts));
    article.append(drawLine(segmentsOf(table.steps(system, row), search.marks(system, row)), STACKED, table.say));
  }
  if (table.audio?.[row]) {
    const player = new Player(table, row, recordings);
    header.append(element("button", { type: "button", className: "aw-play", onclick: () => player.play() }, table.say("play")));
    article.append(player.place);
  }
  return article;
}

function drawRate(system, row) {
  const words = system.N[row];
  const rate = (errorsOf(system, row) / words).toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
  return element("b", { dir: "ltr" }, words ? rate : "n/a");
}

/** The reference, then a line for each system. A system that follows another reference has that one above it. */
function drawCompared(search, row) {
  const { table } = search;
  const systems = present(search.systems, row);
  const differences = table.differences(systems, row);
  const lines = systems.map((system, at) => segmentsOf(table.steps(system, row), search.marks(system, row), differences[at]));
  // Each line has its own direction, but all start from one margin.
  const margin = lineDirection(lines.flat().map(STACKED.text)) === "rtl" ? "right" : "left";
  const grid = element("div", { className: `aw-systems aw-${margin}` });
  const add = (line, ...label) => grid.append(element("div", { className: "aw-name" }, ...label), line);
  let above;
  for (const system of search.systems) {
    const [segments, name] = [lines[systems.indexOf(system)], element("bdi", {}, system.name)];
    if (!segments) {
      add(element("div", { className: "aw-quiet" }, table.say("missing")), name);
      continue;
    }
    const reference = segments.map(REFERENCE.text).filter(Boolean).join(" ");
    if (reference !== above) add(drawLine(segments, REFERENCE, table.say), table.say("reference"));
    above = reference;
    add(drawLine(segments, RUNNING, table.say), name, element("b", { dir: "ltr" }, `${errorsOf(system, row)}/${system.N[row]}`));
  }
  return grid;
}
