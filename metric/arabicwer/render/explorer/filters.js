// The search form: a box for the text, and a menu for each other condition that this table allows.

class Filters {
  /** `onInput` gets the name and the value of a control that the user has changed. */
  constructor(table, onInput) {
    const { say } = table;
    this.controls = { text: element("input", { type: "search", dir: "auto", placeholder: say("search"), ariaLabel: say("search") }) };
    const menus = Object.entries(menusOf(table)).filter(([, options]) => options.length > 1).map(([name, options]) => {
      const select = (this.controls[name] = element("select", { ariaLabel: say(name) }));
      for (const [value, text] of options) select.add(new Option(text, value));
      return element("label", {}, element("small", {}, say(name)), select);
    });
    for (const [name, control] of Object.entries(this.controls)) control.oninput = () => onInput(name, control.value);
    this.form = element("div", { className: "aw-filters", role: "search" }, this.controls.text, ...menus);
  }

  /** A query without its defaults, and without any choice that is not on offer, which an address may hold. */
  allowed(query) {
    const isOffered = (name, value) => [...(this.controls[name]?.options ?? [])].slice(1).some((option) => option.value === value);
    const isAllowed = ([name, value]) => (CLOSED_MENUS.includes(name) ? isOffered(name, value) : value || !(name in this.controls));
    return Object.fromEntries(Object.entries(query).filter(isAllowed));
  }

  show(query) {
    for (const [name, control] of Object.entries(this.controls)) {
      const value = query[name] ?? control.options?.[0].value ?? "";
      if (control.value !== value) control.value = value;
    }
  }
}

/** All but the groups: a group that the explorer does not hold must find nothing. */
const CLOSED_MENUS = ["match", "side", "kind", "cause", "pair", "sort"];

/** The options of each menu, as a value and its text. The first is the default. */
function menusOf({ say, groups, causes, systems, suspicion }) {
  const several = systems.length > 1;
  const phrased = (name, keys) => keys.filter(Boolean).map((key) => [key, say(`${name}.${key}`)]);
  const all = ["", say("all")];
  const isolated = (name) => `\u2068${name}\u2069`;
  const pairs = systems.flatMap((first, at) =>
    range(at + 1, systems.length).map((other) => [`${at},${other}`, `${isolated(first.name)} / ${isolated(systems[other].name)}`]),
  );
  return {
    match: phrased("match", ["whole", "part"]),
    side: [["", say("side.both")], ...SIDES.map((side) => [side, say(side)])],
    kind: [all, ...phrased("kind", [several && "differ", ...Object.keys(STEP_KINDS), "right"])],
    cause: [all, ...causes],
    group: [all, ...groups.map((group) => [group, group])],
    pair: pairs.length > 1 ? [all, ...pairs] : [],
    sort: phrased("sort", Object.keys(ORDERS).filter((order) => ({ gap: several, suspect: Boolean(suspicion) })[order] ?? true)),
  };
}
