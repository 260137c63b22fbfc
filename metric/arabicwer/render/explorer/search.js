// Answers a query. Its values are strings, or lists of them where that is said:
//   text             words on either side; or else, if no utterance has them, a part of an id
//   match            "part" lets the text start and end inside a word
//   side             "reference" or "hypothesis", for the text and the forms
//   forms            a list of normalised phrases
//   kind             "error", "S", "D", "I" or "F" for a word; "right" or "differ" for an utterance
//   ref, hyp         a step's normalised words
//   spelling         a list of a step's written reference and hypothesis
//   cause            that of a raw error
//   group, ids       the utterance's group; a list of ids
//   utterance, nth   one id, and which of the utterances that have it, from 1
//   pair             two systems' numbers, as "0,2"
//   sort             a key of ORDERS
//   label            a list of words that say what a click on a table asked for
// Conditions on words must hold at the same step: a word and "Deletion" finds where that word was deleted.

const STEP_KINDS = { error: "SDI", S: "S", D: "D", I: "I", F: "F" };

class Search {
  /** The rows that match, in order. */
  rows = [];
  /** How often the conditions on words hold: by side, or under "" if they name none, a count for each system. */
  counts = new Map();

  constructor(table, query) {
    Object.assign(this, { table, query });
    this.systems = query.pair?.split(",").map((number) => table.systems[number]) ?? table.systems;
    this.sides = query.side ? [query.side] : SIDES;
    this.wanted = new Map(this.systems.map((system) => [system, this.wantedCells(system)]));
    this.ids = query.ids && new Set(query.ids);
    this.finders = [query.cause && causeFinder(table, query.cause), query.forms && formFinder(table, query.forms, this.sides)].filter(Boolean);

    let rows = table.sorted(this.systems, query.sort);
    if (query.text?.trim()) rows = this.withText(rows, query.text.trim());
    if (query.utterance !== undefined) rows = table.rowsOf(query.utterance).slice((query.nth ?? 1) - 1).slice(0, 1);
    this.collect(rows.filter((row) => this.fits(row)));
  }

  /** The rows that the text leaves. One that has it for its id comes first, and needs no such word unless more is asked. */
  withText(rows, text) {
    const { table, query } = this;
    const [words, pattern] = [searchableWords(table), patternOf(text, query.match !== "part")];
    const holds = (system, row) => this.sides.some((side) => searchableLine(words, system, row, side).search(pattern) >= 0);
    const worded = rows.filter((row) => this.systems.some((system) => holds(system, row)));
    const named = new Set(query.side ? [] : table.rowsOf(text));
    const namedFirst = (others) => [...rows.filter((row) => named.has(row)), ...others.filter((row) => !named.has(row))];
    if (worded.length || query.side) {
      this.finders.push(phraseFinder(table, pattern, this.sides));
      if (!query.kind && this.finders.length === 1) this.named = named;
      return namedFirst(worded);
    }
    const part = patternOf(text, false);
    table.searchableIds ??= table.ids.map(searchable);
    return namedFirst(rows.filter((row) => table.searchableIds[row].search(part) >= 0));
  }

  /** Whether an utterance meets the conditions that are not on words. */
  fits(row) {
    const { table, query } = this;
    if (this.ids && !this.ids.has(table.ids[row])) return false;
    if (query.group && table.groups[table.group[row]] !== query.group) return false;
    if (query.kind !== "right" && query.kind !== "differ") return true;
    const systems = present(this.systems, row);
    const isWrong = systems.some((system) => errorsOf(system, row));
    return query.kind === "right" ? !isWrong : isWrong && table.differences(systems, row).flat().some(Boolean);
  }

  collect(rows) {
    this.isOnWords = this.finders.length > 0 || this.wanted.get(this.systems[0]) !== null;
    if (!this.isOnWords) {
      this.rows = rows;
      return;
    }
    for (const row of rows) {
      let matches = this.named?.has(row);
      this.systems.forEach((system, number) => {
        for (const { side = "" } of this.occurrences(system, row)) {
          if (!this.counts.has(side)) this.counts.set(side, this.systems.map(() => 0));
          this.counts.get(side)[number] += 1;
          matches = true;
        }
      });
      if (matches) this.rows.push(row);
    }
  }

  /** The first finder's occurrences, each cut down to the steps that meet the other conditions. */
  occurrences(system, row) {
    const [[find, ...others], wanted] = [this.finders, this.wanted.get(system)];
    if (!find) return wantedSteps(system, row, wanted);
    const tests = others.map((other) => new Set(other(system, row).flatMap(({ steps }) => steps))).map((steps) => (at) => steps.has(at));
    if (wanted) tests.push((at) => wanted[system.steps[at]]);
    if (!tests.length) return find(system, row);
    const narrowed = find(system, row).map(({ side, steps }) => ({ side, steps: steps.filter((at) => tests.every((test) => test(at))) }));
    return narrowed.filter(({ steps }) => steps.length);
  }

  /** The places of the steps that matched. */
  marks(system, row) {
    return new Set(this.isOnWords ? this.occurrences(system, row).flatMap(({ steps }) => steps) : []);
  }

  /** Whether each cell meets the conditions on kinds, on normalised words and on spellings; null if there are none. */
  wantedCells({ cells }) {
    const [{ words }, { kind, ref, hyp, spelling }] = [this.table, this.query];
    const kinds = STEP_KINDS[kind];
    if (!kinds && !spelling && ref === undefined && hyp === undefined) return null;
    const bare = spelling?.map(bareSpelling);
    const is = (column, cell, word) => word === undefined || words[column[cell]] === word;
    const isKind = (code) => !kinds || kinds.includes(String.fromCharCode(code));
    const isSpelled = (cell) => !bare || SIDES.every((side, at) => bareSpelling(words[cells[side][cell]]) === bare[at]);
    return cells.kind.map((code, cell) => isKind(code) && is(cells.ref, cell, ref) && is(cells.hyp, cell, hyp) && isSpelled(cell));
  }
}
