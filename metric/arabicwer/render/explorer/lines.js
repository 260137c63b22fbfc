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
    if (!step.joined || !segments.length) segments.push({ reference: "", hypothesis: "", edits: "" });
    const segment = segments.at(-1);
    for (const side of SIDES) segment[side] = `${segment[side]} ${step[side]}`.trim();
    if (isError(step.kind)) segment.edits += step.kind;
    segment.ruleLabel ??= step.ruleLabel;
    segment.causeLabel ??= step.causeLabel;
    segment.marked ||= marks.has(step.at);
    segment.differs ||= differences?.[at];
  });
  return segments;
}

/** "rtl" or "ltr" by a word's first letter; undefined for a number or a sign. */
function directionOf(word) {
  const letter = word.match(/\p{L}/u)?.[0];
  return letter && (/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/.test(letter) ? "rtl" : "ltr");
}

/** The direction of most of some texts' words. A tie goes to right-to-left, as Latin words in Arabic are the commoner mixture. */
function lineDirection(texts) {
  const directions = texts.flatMap((text) => text.split(" ").map(directionOf));
  const count = (wanted) => directions.filter((direction) => direction === wanted).length;
  return count("rtl") && count("rtl") >= count("ltr") ? "rtl" : "ltr";
}

/** Runs of neighbours that have the same key. */
function neighbours(items, keyOf) {
  const runs = [];
  items.forEach((item, at) => {
    const key = keyOf(item, at, runs.at(-1)?.key);
    if (!runs.length || key !== runs.at(-1).key) runs.push({ key, items: [] });
    runs.at(-1).items.push(item);
  });
  return runs;
}

/**
 * Set each {node, text} in a run of its text's direction, so that a foreign phrase keeps its order. One with no letters
 * follows a Latin word, as in "iPhone 15".
 */
function inRuns(words, base) {
  const own = words.map(({ text }) => directionOf(text));
  const direction = (_, at, before) =>
    own[at] ?? (before === "ltr" || (before && before === own.slice(at).find(Boolean)) ? before : base);
  return neighbours(words, direction).map(({ key, items }) => element("span", { dir: key }, ...spaced(items.map(({ node }) => node))));
}

const spaced = (nodes) => nodes.filter(Boolean).flatMap((node) => [node, " "]);
const classes = (...names) => names.filter(Boolean).map((name) => `aw-${name}`).join(" ");
const kindOf = ({ edits, reference, hypothesis }) => edits[0] ?? (reference === hypothesis ? "" : "F");
const reasonOf = ({ ruleLabel, causeLabel }) => `≈ ${ruleLabel ?? causeLabel ?? ""}`.trim();

// A kind of line has `text`, a segment's words that give the line its direction, and `draw`, which may draw nothing.

/** The reference word above the hypothesis word. */
const STACKED = {
  text: ({ reference, hypothesis }) => `${reference} ${hypothesis}`,
  draw(segment) {
    const kind = kindOf(segment);
    const label = kind && element("b", {}, segment.edits || reasonOf(segment));
    const words = SIDES.map((side) => element("bdi", {}, segment[side]));
    return element("span", { className: classes("w", kind, segment.marked && "match") }, ...words, label);
  },
};

/** One system's words, in running text. A word that it lacks is the reference's, struck out. */
const RUNNING = {
  text: ({ hypothesis }) => hypothesis,
  draw(segment) {
    const { reference, hypothesis, edits } = segment;
    const kind = kindOf(segment);
    const className = classes("t", kind, segment.differs && "differs", segment.marked && "match");
    const title = kind && `${edits || "≈"}: ${reference || "∅"}`;
    const word = hypothesis ? element("bdi", {}, hypothesis) : element("del", { dir: "auto" }, reference);
    return element("span", { className, title }, word, kind === "F" && element("b", {}, reasonOf(segment)));
  },
};

const REFERENCE = {
  text: ({ reference }) => reference,
  draw: ({ reference, marked }) =>
    reference && element("span", { className: classes("t", marked && "match") }, element("bdi", {}, reference)),
};

/** Words that are drawn but are not the line's own keep their order among themselves, and have no say in the line's. */
function drawWords(segments, { text, draw }, base) {
  const drawn = segments.map((segment) => ({ segment, node: draw(segment), text: text(segment) })).filter(({ node }) => node);
  const words = neighbours(drawn, (word) => word.text !== "").flatMap(({ key: isOwn, items }) => {
    if (isOwn) return items;
    const struck = items.map(({ node, segment }) => ({ node, text: segment.reference }));
    const dir = lineDirection(struck.map((word) => word.text));
    return { node: element("span", { dir }, ...inRuns(struck, dir)), text: "" };
  });
  return inRuns(words, base);
}

function drawLine(segments, kind, say) {
  const base = lineDirection(segments.map(kind.text));
  const line = element("div", { className: "aw-line", dir: base, tabIndex: -1 });
  const show = (start, end) => {
    const more = (count, ...range) => {
      const onclick = () => {
        show(...range);
        line.focus({ preventScroll: true });
      };
      return count > 0 && element("button", { type: "button", className: "aw-more", dir: "auto", onclick }, say("more", { count }));
    };
    const before = more(start, Math.max(0, start - 5 * LINE_WORDS), end);
    const after = more(segments.length - end, start, end + 5 * LINE_WORDS);
    line.replaceChildren(...spaced([before, ...drawWords(segments.slice(start, end), kind, base), after]));
  };
  const match = segments.findIndex(({ marked }) => marked);
  const start = match < LINE_WORDS ? 0 : match - LINE_WORDS / 10;
  show(start, start + LINE_WORDS);
  return segments.length ? line : element("div", { className: "aw-quiet" }, say("empty"));
}
