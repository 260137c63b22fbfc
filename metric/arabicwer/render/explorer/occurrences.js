// Where a phrase, a key term or a cause occurs in one system's alignments.
//
// Each finder is a function from a system and a row to a list of {steps, side}. The steps are places in `system.steps`.

/** Each side's column of normalised words. */
const NORMALISED = { reference: "ref", hypothesis: "hyp" };
const SIDES = Object.keys(NORMALISED);

/** A step, and those that are joined to it. */
function segmentFrom({ steps, cells }, first) {
  const segment = [first];
  while (cells.joined[steps[first + segment.length]]) segment.push(first + segment.length);
  return segment;
}

/** The steps whose cells are wanted. Each error is an occurrence, but a forgiven run of words is only one. */
function wantedSteps({ steps, starts, cells }, row, wanted) {
  const found = [];
  for (let at = starts[row]; at < starts[row + 1]; at++) {
    const cell = steps[at];
    const continues = cells.joined[cell] && cells.kind[cell] === "F".charCodeAt(0);
    if (wanted[cell] && !continues) found.push({ steps: [at] });
  }
  return found;
}

/** Each word of the vocabulary as a search sees it, with a space after it. Punctuation alone is nothing. */
function searchableWords(table) {
  return (table.searchableWords ??= table.words.map((word) => (/[\p{L}\p{N}\p{S}]/u.test(word) ? `${searchable(word)} ` : "")));
}

/** One side of an alignment as searchable text. */
function searchableLine(words, { steps, starts, cells }, row, side) {
  let line = "";
  for (let at = starts[row]; at < starts[row + 1]; at++) line += words[cells[side][steps[at]]];
  return line;
}

/**
 * The steps under some characters of a segment's written words. Where normalising only split those, each piece has its
 * own step; otherwise all the segment's steps stand for all of them.
 */
function stepsUnder(words, system, side, first, from, to) {
  const [{ steps, cells }, segment] = [system, segmentFrom(system, first)];
  if (segment.length === 1) return segment;
  const count = (text) => text.split(" ").length - 1;
  const written = words[cells[side][steps[first]]];
  const owners = segment.flatMap((at) => Array(count(words[cells[NORMALISED[side]][steps[at]]])).fill(at));
  if (owners.length !== count(written)) return segment;
  return owners.slice(count(written.slice(0, Math.max(from, 0))), count(written.slice(0, to - 1)) + 1);
}

/** Finds a pattern in the written words of some sides. */
function phraseFinder(table, pattern, sides) {
  const words = searchableWords(table);
  return (system, row) => {
    const found = [];
    for (const side of sides) {
      const lengthAt = (at) => words[system.cells[side][system.steps[at]]].length;
      let [first, offset] = [system.starts[row], 0];
      for (const { index, 0: text } of searchableLine(words, system, row, side).matchAll(pattern)) {
        while (offset + lengthAt(first) <= index) offset += lengthAt(first++);
        const [steps, end] = [[], index + text.length];
        for (let [at, start] = [first, offset]; start < end; start += lengthAt(at++)) {
          if (lengthAt(at)) steps.push(...stepsUnder(words, system, side, at, index - start, end - start));
        }
        found.push({ side, steps });
      }
    }
    return found;
  };
}

/** Finds runs of normalised words exactly, such as the forms that a key term takes with its clitics. */
function formFinder({ words }, forms, sides) {
  const runs = Map.groupBy(forms.map((form) => form.split(" ")), ([first]) => first);
  return ({ steps, starts, cells }, row) =>
    sides.flatMap((side) => {
      const wordAt = (at) => words[cells[NORMALISED[side]][steps[at]]];
      const filled = range(starts[row], starts[row + 1]).filter(wordAt);
      return filled.flatMap((at, first) => {
        const run = runs.get(wordAt(at))?.find((run) => run.every((word, next) => word === wordAt(filled[first + next])));
        return run ? [{ side, steps: range(at, filled[first + run.length - 1] + 1) }] : [];
      });
    });
}

/** Finds the raw errors of a cause. They come from an alignment of their own, so each takes the step most like it. */
function causeFinder({ words, causeNames, systems }, cause) {
  const wanted = causeNames.indexOf(cause);
  const byRow = ({ raw }) => Map.groupBy(range(0, raw.cause.length).filter((error) => raw.cause[error] === wanted), (error) => raw.row[error]);
  const errors = new Map(systems.map((system) => [system, byRow(system)]));
  const wordsOf = (number) => (number ? words[number].split(" ") : []);

  return (system, row) => {
    if (!errors.get(system).has(row)) return [];
    const [{ steps, starts, cells, raw }, taken] = [system, new Set()];
    const holding = SIDES.map((side) => {
      const places = range(starts[row], starts[row + 1]).flatMap((at) => wordsOf(cells[side][steps[at]]).map((word) => ({ word, at })));
      return Map.groupBy(places, ({ word }) => word);
    });

    return errors.get(system).get(row).map((error) => {
      const sharing = SIDES.map((side, n) => new Set(wordsOf(raw[side][error]).flatMap((word) => holding[n].get(word) ?? []).map(({ at }) => at)));
      // The same words count most, then being free, then being a difference.
      const likeness = (at) => {
        const alike = sum(SIDES.map((side, n) => sharing[n].has(at) + (cells[side][steps[at]] === raw[side][error])));
        return 4 * alike + 2 * !taken.has(at) + (cells.kind[steps[at]] !== "=".charCodeAt(0));
      };
      const candidates = sharing.flatMap((places) => [...places]);
      if (!candidates.length) return { steps: [] };
      const first = candidates.reduce((best, at) => (likeness(at) > likeness(best) ? at : best));
      taken.add(first);
      return { steps: segmentFrom(system, first) };
    });
  };
}
