// The utterances that render/explorer packs. Nothing here touches the document.
//
// Each system's alignments are one array, `steps`, and `starts` gives each utterance's first. A step is a row of that
// system's `cells`, whose columns are:
//   kind                   the character code of S, D or I for an error, F for a forgiven difference, or else =
//   reference, hypothesis  the written words, as numbers in the vocabulary `words`, where zero is none
//   ref, hyp, rule         the normalised words, and the rule that forgave them, likewise
//   cause                  why the written words were forgiven, as an index in `causeNames`, or else -1
//   joined                 whether the step before it carries its written words
// N, S, D and I are each utterance's counts, or -1 if the system lacks it. `raw` has a row for each raw error.
// A comparison's `suspicion` ranks the references that the systems agree against, and is zero for the others.

/** Replace each {width, packed} in the data with what it holds, deflated and in base64: integers, or with no width lines. */
async function unpack(value) {
  if (value?.packed !== undefined) {
    const bytes = Uint8Array.fromBase64?.(value.packed) ?? Uint8Array.from(atob(value.packed), (byte) => byte.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    if (!value.width) return (await new Response(stream).text()).split("\n");
    return new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[value.width](await new Response(stream).arrayBuffer());
  }
  if (value && typeof value === "object") {
    for (const key of Object.keys(value)) if (typeof value[key] === "object") value[key] = await unpack(value[key]);
  }
  return value;
}

const isError = (operation) => "SDI".includes(operation);
const errorsOf = (system, row) => system.S[row] + system.D[row] + system.I[row];
const present = (systems, row) => systems.filter((system) => system.N[row] >= 0);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const range = (start, stop) => Array.from({ length: stop - start }, (_, at) => start + at);

/** The key of each order, from each system's errors and reference words, and the suspicion. The highest comes first. */
const ORDERS = {
  gap: (errors) => Math.max(...errors) - Math.min(...errors),
  errors: (errors) => sum(errors),
  rate: (errors, words) => sum(errors) / (sum(words) || 1e-9), // words over silence count as the highest rate
  suspect: (errors, words, suspicion) => suspicion,
  longest: (errors, words) => sum(words) / words.length,
  shortest: (errors, words) => -sum(words) / words.length,
  input: () => 0,
};

class Table {
  orders = new Map();

  constructor(data) {
    Object.assign(this, data);
    this.size = this.ids.length;
  }

  say = (key, fields = {}) => this.phrases[key].replace(/\{(\w+)\}/g, (_, name) => fields[name].toLocaleString("en"));

  /** The steps of one system's alignment of an utterance, with their words. `at` is the place in `system.steps`. */
  steps(system, row) {
    const [{ words }, { cells }] = [this, system];
    return range(system.starts[row], system.starts[row + 1]).map((at) => {
      const cell = system.steps[at];
      return {
        at,
        kind: String.fromCharCode(cells.kind[cell]),
        joined: cells.joined[cell],
        reference: words[cells.reference[cell]],
        hypothesis: words[cells.hypothesis[cell]],
        ref: words[cells.ref[cell]],
        hyp: words[cells.hyp[cell]],
        ruleLabel: cells.rule[cell] ? this.ruleLabels[words[cells.rule[cell]]] : undefined,
        causeLabel: this.causeLabels[cells.cause[cell]],
      };
    });
  }

  /** The rows that have an id. A manifest may repeat one. */
  rowsOf(id) {
    this.rowsById ??= Map.groupBy(this.ids.keys(), (row) => this.ids[row]);
    return this.rowsById.get(id) ?? [];
  }

  /**
   * For each of some systems that have the utterance, whether each step stands where they disagree. A place is a
   * reference word with the number of times that it has occurred, so systems may follow different references; or a word
   * that is inserted after such a place.
   */
  differences(systems, row) {
    const placed = systems.map((system) => {
      const seen = new Map();
      let latest = "";
      return this.steps(system, row).map(({ kind, ref, hyp }) => {
        const word = kind === "I" ? `${latest} + ${hyp}` : ref;
        seen.set(word, (seen.get(word) ?? 0) + 1);
        const place = `${seen.get(word)} ${word}`;
        if (ref) latest = place;
        return [place, isError(kind) ? kind + hyp : undefined];
      });
    });
    const outcomes = placed.map((places) => new Map(places));
    return placed.map((places) => places.map(([place, error]) => outcomes.some((other) => other.get(place) !== error)));
  }

  /** The rows that any of some systems has, in one of the `ORDERS`. Ties stay in the input's order. */
  sorted(systems, order) {
    const name = JSON.stringify([order, systems.map((system) => system.name)]);
    if (!this.orders.has(name)) {
      const keys = new Float64Array(this.size);
      const rows = range(0, this.size).filter((row) => present(systems, row).length);
      for (const row of rows) {
        const own = present(systems, row);
        keys[row] = ORDERS[order](own.map((system) => errorsOf(system, row)), own.map((system) => system.N[row]), this.suspicion?.[row]);
      }
      this.orders.set(name, rows.sort((a, b) => keys[b] - keys[a]));
    }
    return this.orders.get(name);
  }
}
