// <aw-explorer>: the search form, and the page of utterances that is in view. It takes the place of a plain table, which
// is all that shows without script. Any element of the same report with `data-show` holds a query, which a click runs.

const PAGE_ROWS = 20;
const LINK = "#utterance=";
let linkFollowed = false;

class Explorer extends HTMLElement {
  query = {};
  page = 0;
  recordings = new Recordings();

  async connectedCallback() {
    addEventListener("hashchange", this.followLink);
    if (this.started) return;
    this.started = true;
    // Where a page holds several reports, a later one is connected before its children have been parsed.
    if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
    this.table = new Table(await unpack(JSON.parse(this.querySelector("script").textContent)));
    this.build();
    this.run({});
    // A link belongs to the result that the page opened with, not to those that later take its place.
    if (!linkFollowed && location.hash) this.followLink();
    linkFollowed = true;
  }

  disconnectedCallback() {
    removeEventListener("hashchange", this.followLink);
  }

  say = (key, fields = {}) =>
    this.table.phrases[key].replace(/\{(\w+)\}/g, (_, name) => fields[name].toLocaleString("en"));

  followLink = () => {
    if (!this.list) return;
    if (location.hash.startsWith(LINK)) {
      const id = new URLSearchParams(location.hash.slice(1)).get("utterance");
      this.beforeLink ??= [this.query, this.page];
      this.run({ ids: [id], label: id });
      this.reveal();
    } else if (this.beforeLink) {
      this.run(...this.beforeLink);
      this.beforeLink = null;
    }
  };

  /** Run a query that the user made, which ends any link's. */
  change(query) {
    if (location.hash.startsWith(LINK)) history.replaceState(history.state, "", location.href.split("#")[0]);
    this.beforeLink = null;
    this.run(query);
  }

  reveal() {
    (this.closest("section") ?? this).scrollIntoView();
  }

  build() {
    const { groups, causes, systems } = this.table;
    const several = systems.length > 1;
    const phrased = (name, keys) => keys.filter(Boolean).map((key) => [key, this.say(`${name}.${key}`)]);
    const all = ["", this.say("all")];
    const choices = {
      group: groups.length && [all, ...groups.map((group) => [group, group])],
      cause: causes.length && [all, ...causes],
      kind: [all, ...phrased("kind", [several && "differ", "error", "S", "D", "I", "F", "right"])],
      sort: phrased("sort", [several && "gap", "errors", "rate", "longest", "shortest", "input"]),
    };
    const search = this.say("search");
    this.controls = { text: element("input", { type: "search", dir: "auto", placeholder: search, ariaLabel: search }) };
    const labels = Object.entries(choices).filter(([, options]) => options).map(([name, options]) => {
      const select = (this.controls[name] = element("select", { ariaLabel: this.say(name) }));
      for (const [value, text] of options) select.add(new Option(text, value));
      return element("label", {}, element("small", {}, this.say(name)), select);
    });
    for (const [name, control] of Object.entries(this.controls)) {
      control.oninput = () => {
        clearTimeout(this.typing);
        this.query = { ...this.query, [name]: control.value };
        this.typing = setTimeout(() => this.change(this.query), name === "text" ? 150 : 0);
      };
    }
    this.found = element("p", { className: "aw-found", role: "status" });
    this.list = element("div", { className: "aw-utterances" });
    this.pager = element("div", { className: "aw-pager" });
    this.replaceChildren(element("div", { className: "aw-filters", role: "search" }, this.controls.text, ...labels), this.found, this.list, this.pager);
    this.enliven(this.closest(".aw"));
  }

  enliven(report) {
    report.classList.add("aw-live");
    for (const button of report.querySelectorAll("[data-show] .aw-link, .aw-link[data-show]")) button.disabled = false;
    report.addEventListener("click", ({ target }) => {
      const source = target.closest("[data-show]");
      if (!source) return;
      this.change({ sort: this.query.sort, ...JSON.parse(source.dataset.show) });
      this.reveal();
      this.found.tabIndex = -1;
      this.found.focus({ preventScroll: true });
    });
  }

  run(query, page = 0) {
    this.query = query = { ...query, sort: query.sort ?? (this.table.systems.length > 1 ? "gap" : "errors") };
    this.result = this.table.search(query);
    for (const [name, control] of Object.entries(this.controls)) {
      if (control.value !== (query[name] ?? "")) control.value = query[name] ?? "";
    }
    const { sort, ...filters } = query;
    const clear = element("button", { type: "button", onclick: () => this.change({ sort }) }, this.say("clear"));
    const label = query.label && element("span", { className: "aw-chip" }, ...[query.label].flat().flatMap((part, at) => [at ? " / " : "", element("bdi", {}, part)]));
    const count = element("span", {}, this.say("found", { found: this.result.rows.length, held: this.table.size }));
    this.found.replaceChildren(...[count, label, Object.values(filters).some(Boolean) && clear].filter(Boolean));
    this.turnTo(page);
  }

  turnTo(page) {
    const { rows } = this.result;
    const pages = Math.ceil(rows.length / PAGE_ROWS);
    this.page = Math.max(0, Math.min(pages - 1, Math.floor(page) || 0));
    const drawn = rows.slice(this.page * PAGE_ROWS, (this.page + 1) * PAGE_ROWS).map((row) => this.utterance(row));
    this.list.replaceChildren(...(drawn.length ? drawn : [element("p", { className: "aw-quiet" }, this.say("none"))]));

    const go = (to) => {
      this.turnTo(to);
      this.found.tabIndex = -1;
      this.found.focus({ preventScroll: true });
      this.scrollIntoView();
    };
    const button = (key, to) => element("button", { type: "button", disabled: to < 0 || to >= pages, onclick: () => go(to) }, this.say(key));
    const number = element("input", { type: "number", min: 1, max: pages, value: this.page + 1, onchange: () => go(number.value - 1) });
    const place = element("label", {}, this.say("page"), number, this.say("of", { pages }));
    this.pager.replaceChildren(...(pages > 1 ? [button("previous", this.page - 1), place, button("next", this.page + 1)] : []));
  }

  utterance(row) {
    const { table } = this;
    const id = table.ids[row];
    const link = element("a", { href: LINK + encodeURIComponent(id), title: this.say("link") }, element("bdi", {}, id));
    const group = table.groups.length && element("bdi", {}, table.groups[table.group[row]] ?? "");
    const article = element("article", { className: "aw-pair" });
    const header = element("header", {}, link, group || "", table.audio?.[row] && this.playButton(row, article));
    if (table.systems.length > 1) {
      article.append(header, this.compared(row));
      return article;
    }
    const [system] = table.systems;
    const counts = [..."SDIN"].map((letter) => `${letter} ${system[letter][row]}`).join(" · ");
    link.after(this.rate(system, row), element("bdi", { dir: "ltr" }, counts));
    article.append(header, drawLine(segmentsOf(table.steps(system, row), this.result.marks(system, row)), stacked, this.say));
    return article;
  }

  rate(system, row) {
    const words = system.N[row];
    const rate = (this.table.errors(system, row) / words).toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
    return element("b", { dir: "ltr" }, words ? rate : "n/a");
  }

  /** The reference, then a line for each system. A system that follows another reference has that one above it. */
  compared(row) {
    const { table } = this;
    const [present, differences] = [table.present(row), table.differences(row)];
    const lines = present.map((system, at) => segmentsOf(table.steps(system, row), this.result.marks(system, row), differences[at]));
    const base = lineDirection(lines.flat());
    const grid = element("div", { className: "aw-systems" });
    const add = (line, ...label) => grid.append(element("div", { className: "aw-name" }, ...label), line);
    let above;
    for (const system of table.systems) {
      const [segments, name] = [lines[present.indexOf(system)], element("bdi", {}, system.name)];
      if (!segments) {
        add(element("div", { className: "aw-quiet" }, this.say("missing")), name);
        continue;
      }
      const reference = segments.map((segment) => segment.reference).filter(Boolean).join(" ");
      if (reference !== above) add(drawLine(segments, referenceWord, this.say, base), this.say("reference"));
      above = reference;
      add(drawLine(segments, running, this.say, base), name, element("b", { dir: "ltr" }, `${table.errors(system, row)}/${system.N[row]}`));
    }
    return grid;
  }

  /** Nothing is fetched until it is pressed. */
  playButton(row, article) {
    const { audio, audioFolders, start, end } = this.table;
    const place = element("div", { className: "aw-audio" });
    const offerFolder = () => {
      const onchange = ({ target }) => {
        this.recordings.chosen = [...target.files];
        play();
      };
      const picker = element("input", { type: "file", webkitdirectory: true, onchange });
      const [before, after] = this.table.phrases.no_audio.split("{path}");
      place.replaceChildren(
        element("span", {}, before, element("bdi", {}, audio[row]), after),
        element("label", { className: "aw-button" }, this.say("find_audio"), picker),
        element("small", {}, this.say("audio_stays")),
      );
    };
    const attempt = ([src, ...others]) =>
      src ? place.replaceChildren(element("audio", { controls: true, autoplay: true, onerror: () => attempt(others), src })) : offerFolder();
    const play = () => {
      for (const other of this.querySelectorAll("audio")) other.pause();
      article.append(place);
      attempt(this.recordings.addresses(audio[row], audioFolders, start?.[row], end?.[row]));
    };
    return element("button", { type: "button", onclick: play }, this.say("play"));
  }
}

if (!customElements.get("aw-explorer")) customElements.define("aw-explorer", Explorer);
