// <aw-explorer>: the search form, and the page of utterances that is in view. It takes the place of a plain table, which
// is all that shows without script. Any element of the same report with `data-show` holds a query, which a click runs.

const PAGE_ROWS = 20;
const TYPING_MS = 150;
/** The conditions that a link or a click on a table sets, and that no control shows. */
const LINKED = ["utterance", "nth"];
const CLICKED = ["forms", "ids", "ref", "hyp", "spelling", "label"];
/** A page scrolls to the search in its address as it opens, and not when another result takes the first's place. */
let isFirstResult = true;

const without = (query, keys) => Object.fromEntries(Object.entries(query).filter(([key]) => !keys.includes(key)));

class Explorer extends HTMLElement {
  query = {};

  async connectedCallback() {
    // The address and the title of a notebook are not ours to change.
    this.hasAddress = document.body.matches("[data-report], [data-calculator]");
    if (this.hasAddress) addEventListener("hashchange", this.followAddress);
    if (this.started) return;
    this.started = true;
    // Where a page holds several reports, a later one is connected before its children have been parsed.
    if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
    this.table = new Table(await unpack(JSON.parse(this.querySelector("script").textContent)));
    if (!this.isConnected) return;
    this.build();
    this.run(this.hasAddress ? queryOf(location.hash) : {});
    if (this.hasAddress && location.hash && isFirstResult) this.reveal();
    isFirstResult = false;
  }

  disconnectedCallback() {
    removeEventListener("hashchange", this.followAddress);
    clearTimeout(this.typing);
  }

  followAddress = () => {
    if (!this.list) return;
    clearTimeout(this.typing);
    this.wasTyped = false;
    this.run(queryOf(location.hash));
    if (location.hash) this.reveal();
  };

  /** Run a query that the user made. All that is typed in one go is one step of the history. */
  change(query, { isTyped = false } = {}) {
    clearTimeout(this.typing);
    const allowed = this.filters.allowed(query);
    if (this.hasAddress) setAddress(allowed, { replace: isTyped && this.wasTyped });
    this.wasTyped = isTyped;
    this.run(allowed);
  }

  /** Run a query from a control that may then be gone or out of sight, and bring the reader to its result. */
  goTo(query) {
    this.change(query);
    this.reveal();
    this.found.focus({ preventScroll: true });
  }

  reveal() {
    (this.closest("section") ?? this).scrollIntoView();
  }

  /** Any change ends a link to one utterance, and new text also ends what a click on a table asked for. */
  onInput = (name, value) => {
    const isTyped = name === "text";
    this.query = { ...without(this.query, ["page", ...LINKED, ...(isTyped ? CLICKED : [])]), [name]: value };
    if (!isTyped) return this.change(this.query);
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.change(this.query, { isTyped }), TYPING_MS);
  };

  /** The conditions that only say how utterances are shown, which outlast a search. */
  get view() {
    return Object.fromEntries(Object.entries(this.query).filter(([key]) => key === "sort" || key === "pair"));
  }

  build() {
    this.recordings = new Recordings(this.table.audio, this.table.audioFolders);
    this.filters = new Filters(this.table, this.onInput);
    this.found = element("p", { className: "aw-found", role: "status", tabIndex: -1 });
    this.list = element("div", { className: "aw-utterances" });
    this.pager = element("div", { className: "aw-pager" });
    this.replaceChildren(this.filters.form, this.found, this.list, this.pager);

    const report = this.closest(".aw");
    report.classList.add("aw-live");
    for (const button of report.querySelectorAll("[data-show] .aw-link, .aw-link[data-show]")) button.disabled = false;
    report.addEventListener("click", (event) => {
      const [source, link] = [event.target.closest("[data-show]"), event.target.closest(".aw-pair a")];
      if (source) this.goTo({ ...this.view, ...JSON.parse(source.dataset.show) });
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.goTo(queryOf(link.getAttribute("href")));
    });
  }

  run(query) {
    this.query = this.filters.allowed(query);
    this.filters.show(this.query);
    const conditions = { ...without(this.query, ["page"]), sort: this.filters.controls.sort.value };
    if (JSON.stringify(conditions) !== JSON.stringify(this.search?.query)) this.search = new Search(this.table, conditions);
    this.drawFound();
    this.drawPage();
  }

  drawFound() {
    const { table, search, query } = this;
    const chip = [query.utterance ?? query.label ?? []].flat();
    const isFiltered = Object.keys(without(query, ["page", ...Object.keys(this.view)])).length > 0;
    const parts = [
      element("span", {}, table.say("found", { found: search.rows.length, held: table.size })),
      ...["", ...SIDES].filter((side) => search.counts.has(side)).map((side) => this.occurrences(side)),
      chip.length > 0 && element("span", { className: "aw-chip" }, ...chip.flatMap((part, at) => [at ? " / " : "", element("bdi", {}, part)])),
      isFiltered && element("button", { type: "button", onclick: () => this.goTo(this.view) }, table.say("clear")),
    ];
    this.found.replaceChildren(...parts.filter(Boolean));

    if (!document.body.matches("[data-report]")) return;
    this.pageTitle ??= document.title;
    document.title = [query.text ?? chip.join(" / "), this.pageTitle].filter(Boolean).join(" · ");
  }

  /** How often the search matched on a side, or at all, in each system. */
  occurrences(side) {
    const { systems, counts } = this.search;
    const each = counts.get(side).flatMap((count, at) => {
      const name = systems.length > 1 && element("bdi", {}, systems[at].name);
      const tally = element("span", { className: "aw-tally" }, name, " ", element("b", { dir: "ltr" }, count.toLocaleString("en")));
      return [at ? " · " : " ", tally];
    });
    return element("span", { className: `aw-in-${side || "all"}` }, this.table.say(`in.${side || "all"}`), ...each);
  }

  drawPage() {
    const [{ rows }, { say }] = [this.search, this.table];
    const pages = Math.ceil(rows.length / PAGE_ROWS);
    const page = Math.max(1, Math.min(pages, Math.floor(this.query.page) || 1));
    const drawn = rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map((row) => drawUtterance(this.search, row, this.recordings));
    this.list.replaceChildren(...(drawn.length ? drawn : [element("p", { className: "aw-quiet" }, say("none"))]));

    const turnTo = (page) => this.goTo({ ...this.query, page });
    const button = (key, to) => element("button", { type: "button", disabled: to < 1 || to > pages, onclick: () => turnTo(to) }, say(key));
    const number = element("input", { type: "number", min: 1, max: pages, value: page, onchange: () => turnTo(number.value) });
    const place = element("label", {}, say("page"), number, say("of", { pages }));
    this.pager.replaceChildren(...(pages > 1 ? [button("previous", page - 1), place, button("next", page + 1)] : []));
  }
}

if (!customElements.get("aw-explorer")) customElements.define("aw-explorer", Explorer);
