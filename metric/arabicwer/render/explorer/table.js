// The utterances that render/explorer packs, and searches over them. Nothing here touches the document.
//
// Each system's alignments are one array, `steps`, and `starts` gives each utterance's first. A step is a row of that
// system's `cells`, whose columns are:
//   kind                   the character code of S, D or I for an error, F for a forgiven difference, or else =
//   reference, hypothesis  the written words, as numbers in the vocabulary `words`, where zero is none
//   ref, hyp, rule      the normalised words, and the rule that forgave them, likewise
//   joined                 whether the step before it carries its written words
// N, S, D and I are each utterance's counts, or -1 if the system lacks it. `raw` has a row for each raw error.

/** Replace each {width, packed} in the data with the integers that it holds, deflated and in base64. */
async function unpack(value) {
  if (value?.packed !== undefined) {
    const bytes = Uint8Array.fromBase64?.(value.packed) ?? Uint8Array.from(atob(value.packed), (byte) => byte.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[value.width](await new Response(stream).arrayBuffer());
  }
  if (value && typeof value === "object") {
    for (const key of Object.keys(value)) if (typeof value[key] === "object") value[key] = await unpack(value[key]);
  }
  return value;
}

const LETTER_FORMS = { ٱ: "ا", ى: "ي", ی: "ي", ے: "ي", ک: "ك", ة: "ه", ۃ: "ه", ہ: "ه", ھ: "ه" };

/** Text as a search sees it: without marks, hamzas or punctuation, and with one form of each letter and digit. */
function searchable(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}\u0640'’]/gu, "");
  const unified = bare.replace(/[ٱىیےکةۃہھ]/g, (letter) => LETTER_FORMS[letter]);
  // Both sets of Arabic-Indic digits start at a multiple of 16.
  const western = unified.replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16);
  return western.replace(/[\p{P}\s]+/gu, " ").trim() || text.trim();
}

/** A spelling without its marks and punctuation. */
const letters = (text) => text.normalize("NFC").toLowerCase().replace(/[^\p{L}\p{N} ]|\u0640/gu, "").trim();

const isError = (operation) => "SDI".includes(operation);

class Table {
  constructor(data) {
    Object.assign(this, data);
    this.size = this.ids.length;
  }

  /** The steps of one system's alignment of an utterance, with their words. */
  steps(system, row) {
    const [{ words }, { cells }] = [this, system];
    return Array.from(system.steps.subarray(system.starts[row], system.starts[row + 1]), (cell) => ({
      kind: String.fromCharCode(cells.kind[cell]),
      joined: cells.joined[cell],
      reference: words[cells.reference[cell]],
      hypothesis: words[cells.hypothesis[cell]],
      ref: words[cells.ref[cell]],
      hyp: words[cells.hyp[cell]],
      rule: words[cells.rule[cell]],
    }));
  }

  errors = (system, row) => system.S[row] + system.D[row] + system.I[row];
  present = (row) => this.systems.filter((system) => system.N[row] >= 0);
  total = (row, count) => this.present(row).reduce((sum, system) => sum + count(system, row), 0);

  /**
   * For each system that has the utterance, whether each step stands where the systems disagree. A place is a reference
   * word, or an inserted word, with the number of times that it has occurred: so systems may follow different references.
   */
  differences(row) {
    const placed = this.present(row).map((system) => {
      const seen = new Map();
      return this.steps(system, row).map(({ kind, ref, hyp }) => {
        const word = kind === "I" ? `+ ${hyp}` : ref;
        seen.set(word, (seen.get(word) ?? 0) + 1);
        return [`${seen.get(word)} ${word}`, isError(kind) ? kind + hyp : undefined];
      });
    });
    const outcomes = placed.map((places) => new Map(places));
    return placed.map((places) => places.map(([place, error]) => outcomes.some((other) => other.get(place) !== error)));
  }

  /**
   * The rows that match a query, in its order, and `marks(system, row)`, which tells for each step whether it matched.
   * Conditions on words must hold at the same step: a word and "Deletion" finds where that word was deleted.
   */
  search(query) {
    const phrase = searchable(query.text ?? "");
    if (phrase) this.searchableIds ??= this.ids.map(searchable);
    const named = (row) => this.searchableIds[row].includes(phrase);
    const cells = new Map(this.systems.map((system) => [system, this.wantedCells(system, query)]));
    const caused = new Map(query.cause ? this.systems.map((system) => [system, this.causedSteps(system, query.cause)]) : []);

    const marks = (system, row) => {
      const wanted = cells.get(system);
      const within = phrase ? this.phraseSteps(system, row, phrase) : null;
      if (phrase && !within && !named(row)) return [];
      if (!within && !wanted && !query.cause) return null; // it matches as a whole
      const [first, found] = [system.starts[row], []];
      for (let at = first; at < system.starts[row + 1]; at++) {
        found.push((!within || within.has(at)) && (!wanted || wanted[system.steps[at]]) && (!query.cause || caused.get(system)[at]));
      }
      return found;
    };
    const ids = query.ids && new Set(query.ids);
    const matches = (row) =>
      (!ids || ids.has(this.ids[row])) &&
      (!query.group || this.groups[this.group[row]] === query.group) &&
      (query.kind !== "right" || !this.total(row, this.errors)) &&
      this.systems.some((system) => marks(system, row)?.some(Boolean) ?? true) &&
      (query.kind !== "differ" || (this.total(row, this.errors) && this.differences(row).flat().some(Boolean)));

    const rows = this.sorted(query.sort).filter(matches);
    const exact = (row) => this.ids[row] === query.text.trim();
    return { rows: phrase ? [...rows.filter(exact), ...rows.filter((row) => !exact(row))] : rows, marks };
  }

  /** Whether each cell meets the query's conditions on kinds, on normalised words and on spellings; null if there are none. */
  wantedCells({ cells }, { kind, ref, hyp, spelling }) {
    const kinds = { error: "SDI", S: "S", D: "D", I: "I", F: "F" }[kind];
    if (!kinds && ref === undefined && hyp === undefined) return null;
    const is = (column, cell, word) => word === undefined || this.words[column[cell]] === word;
    const isKind = (code) => !kinds || kinds.includes(String.fromCharCode(code));
    const spelled = (cell) => [cells.reference, cells.hypothesis].every((side, at) => letters(this.words[side[cell]]) === letters(spelling[at]));
    return cells.kind.map((code, cell) => isKind(code) && is(cells.ref, cell, ref) && is(cells.hyp, cell, hyp) && (!spelling || spelled(cell)));
  }

  /** Whether each step shows a raw error of a cause. Raw errors have an alignment of their own, so they are found by their words. */
  causedSteps({ steps, starts, cells, raw }, cause) {
    const [flags, wanted] = [new Uint8Array(steps.length), this.causeNames.indexOf(cause)];
    const phrases = (this.isPhrase ??= this.words.map((word) => word.includes(" ")));
    const share = (a, b) => this.words[a].split(" ").some((word) => this.words[b].split(" ").includes(word));
    const holds = (a, b) => b > 0 && (a === b || ((phrases[a] || phrases[b]) && share(a, b)));
    raw.cause.forEach((own, error) => {
      if (own !== wanted) return;
      const [first, end] = [starts[raw.row[error]], starts[raw.row[error] + 1]];
      let [best, most] = [[], 0];
      for (let at = first; at < end; at++) {
        const cell = steps[at];
        const sides = holds(cells.reference[cell], raw.reference[error]) + holds(cells.hypothesis[cell], raw.hypothesis[error]);
        const likeness = sides && 2 * sides + (cells.kind[cell] !== "=".charCodeAt(0));
        if (likeness > most) [best, most] = [[], likeness];
        if (likeness === most) best.push(at);
      }
      for (const at of best) flags[at] = 1;
    });
    return flags;
  }

  /** The steps that a phrase covers, on either side; null if it does not occur. It may start or end inside a word. */
  phraseSteps({ steps, starts, cells }, row, phrase) {
    this.searchableWords ??= this.words.map((word) => (/[\p{L}\p{N}\p{S}]/u.test(word) ? `${searchable(word)} ` : ""));
    let covered = null;
    for (const side of [cells.reference, cells.hypothesis]) {
      let line = "";
      for (let at = starts[row]; at < starts[row + 1]; at++) line += this.searchableWords[side[steps[at]]];
      let [found, end] = [line.indexOf(phrase), 0];
      if (found < 0) continue;
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        end += this.searchableWords[side[steps[at]]].length;
        if (found >= 0 && found < end) (covered ??= new Set()).add(at);
        if (cells.joined[steps[at]] && covered?.has(at - 1)) covered.add(at);
        while (found >= 0 && found + phrase.length < end) found = line.indexOf(phrase, found + 1);
      }
    }
    return covered;
  }

  /** All rows, highest key first; ties stay in the input's order. Words over silence count as the highest rate. */
  sorted(order) {
    const errors = (row) => this.total(row, this.errors);
    const words = (row) => this.total(row, (system) => system.N[row]);
    const each = (row) => this.present(row).map((system) => this.errors(system, row));
    const length = (row) => words(row) / (this.present(row).length || 1);
    const key = {
      errors,
      rate: (row) => errors(row) / (words(row) || 1e-9),
      gap: (row) => Math.max(0, ...each(row)) - Math.min(errors(row), ...each(row)),
      longest: length,
      shortest: (row) => -length(row),
      input: () => 0,
    }[order];
    this.orders ??= {};
    if (!this.orders[order]) {
      const keys = Float64Array.from(this.ids, (_, row) => key(row));
      this.orders[order] = Array.from(keys.keys()).sort((a, b) => keys[b] - keys[a]);
    }
    return this.orders[order];
  }
}
