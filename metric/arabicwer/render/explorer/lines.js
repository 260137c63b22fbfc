// Draws one alignment as a line of words. Users' text only ever becomes text nodes.

/** A longer line is drawn this many words at a time, from just before its first match. */
const LINE_WORDS = 200;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

/** Merge the steps that share a written word, so that each written word is drawn once. */
function segmentsOf(steps, marks, differences) {
  const segments = [];
  steps.forEach((step, at) => {
    if (!step.joined || !segments.length) segments.push({ reference: "", hypothesis: "", edits: "", rule: "" });
    const segment = segments.at(-1);
    for (const side of ["reference", "hypothesis"]) segment[side] = `${segment[side]} ${step[side]}`.trim();
    if (isError(step.kind)) segment.edits += step.kind;
    segment.rule ||= step.rule;
    segment.marked ||= marks?.[at];
    segment.differs ||= differences?.[at];
  });
  return segments;
}

/** "rtl" or "ltr" by a word's first letter; undefined for a number or a sign. */
function directionOf(word) {
  const letter = word.match(/\p{L}/u)?.[0];
  return letter && (/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/.test(letter) ? "rtl" : "ltr");
}

/** The direction of most of the words. A tie goes to right-to-left, as Latin words in Arabic are the commoner mixture. */
function lineDirection(segments) {
  const directions = segments.flatMap(({ reference, hypothesis }) => `${reference} ${hypothesis}`.split(" ").map(directionOf));
  const count = (wanted) => directions.filter((direction) => direction === wanted).length;
  return count("rtl") && count("rtl") >= count("ltr") ? "rtl" : "ltr";
}

/** Neighbours of one direction, so that a foreign phrase keeps its order. A number follows a Latin word, as in "iPhone 15". */
function runsOf(segments, base) {
  const own = segments.map(({ reference, hypothesis }) => directionOf(reference) ?? directionOf(hypothesis));
  const runs = [];
  segments.forEach((segment, at) => {
    const before = runs.at(-1)?.direction;
    const direction = own[at] ?? (before === "ltr" || (before && before === own.slice(at).find(Boolean)) ? before : base);
    if (direction !== before) runs.push({ direction, segments: [] });
    runs.at(-1).segments.push(segment);
  });
  return runs;
}

function kindOf({ edits, reference, hypothesis }) {
  return edits[0] ?? (reference === hypothesis ? "" : "F");
}

const classes = (...names) => names.filter(Boolean).map((name) => `aw-${name}`).join(" ");

/** The reference word above the hypothesis word. */
function stacked(segment) {
  const kind = kindOf(segment);
  const label = kind && element("b", {}, segment.edits || `≈ ${segment.rule}`.trim());
  const words = [segment.reference, segment.hypothesis].map((word) => element("bdi", {}, word));
  return element("span", { className: classes("w", kind, segment.marked && "match") }, ...words, label);
}

/** One system's word, in running text. A deleted word is the reference's, struck out. */
function running(segment) {
  const { reference, hypothesis, edits } = segment;
  const className = classes("t", edits[0], segment.differs && "differs", segment.marked && "match");
  const title = edits && `${edits}: ${reference || "∅"}`;
  const word = hypothesis ? element("bdi", {}, hypothesis) : edits && element("del", { dir: "auto" }, reference);
  return word && element("span", { className, title }, word);
}

const referenceWord = ({ reference, marked }) =>
  reference && element("span", { className: classes("t", marked && "match") }, element("bdi", {}, reference));

function drawLine(segments, drawWord, say, base = lineDirection(segments)) {
  const line = element("div", { className: "aw-line", dir: base });
  const show = (start, end) => {
    const more = (count, ...range) =>
      count > 0 &&
      element("button", { type: "button", className: "aw-more", dir: "auto", onclick: () => show(...range) }, say("more", { count }));
    const runs = runsOf(segments.slice(start, end), base).map((run) =>
      element("span", { dir: run.direction }, ...run.segments.map(drawWord).flatMap((word) => (word ? [word, " "] : []))),
    );
    const parts = [more(start, Math.max(0, start - 5 * LINE_WORDS), end), ...runs, more(segments.length - end, start, end + 5 * LINE_WORDS)];
    line.replaceChildren(...parts.filter(Boolean).flatMap((part) => [part, " "]));
  };
  const match = segments.findIndex(({ marked }) => marked);
  const start = match < LINE_WORDS ? 0 : match - LINE_WORDS / 10;
  show(start, start + LINE_WORDS);
  return segments.length ? line : element("div", { className: "aw-quiet" }, say("empty"));
}
