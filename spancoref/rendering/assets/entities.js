// The list of entities: search, rows in batches, and one Tab stop with arrow keys inside.

const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

class EntityList {
  constructor(tour) {
    this.tour = tour;
    this.box = tour.view.querySelector(".sc-list");
    const rows = [...this.box.querySelectorAll(".sc-entity")];
    const words = (row, part) => row.querySelector(part).textContent;
    // In the order of the list. The rarer entities get their rows once they are shown.
    this.entries = this.matching = [
      ...rows.map((row) => ({ cluster: row.dataset.cluster, name: words(row, ".sc-name"), about: words(row, ".sc-about"), row })),
      ...JSON.parse(words(this.box, ".sc-rarer")).map(([cluster, name, about]) => ({ cluster: String(cluster), name, about })),
    ];
    this.batch = rows.length;
    this.shown = this.entries.slice(0, this.batch);
    this.tabStop = rows[0];
  }

  makeRow({ cluster, name, about }) {
    const members = this.tour.members.get(cluster);
    const marks = firstPieces(members.filter((member) => member.matches(".sc-mention")));
    const row = this.entries[0].row.parentElement.cloneNode(true).firstElementChild;
    row.className = marks.length > 1 ? "sc-entity" : "sc-entity sc-alone";
    row.tabIndex = -1;
    row.dataset.cluster = cluster;
    row.style.cssText = marks[0].style.cssText;
    row.removeAttribute("aria-current");
    row.querySelector(".sc-name").textContent = name;
    row.querySelector(".sc-about").textContent = about;
    row.querySelector(".sc-count").textContent = marks.length.toLocaleString("en");
    this.tour.drawStrip(row.querySelector("svg"), marks);
    members.push(row);
    return row;
  }

  search(query) {
    const wanted = searchable(query).split(/\s+/);
    for (const entry of this.entries) entry.words ??= searchable(`${entry.name} ${entry.about}`);
    this.matching = this.entries.filter((entry) => wanted.every((word) => entry.words.includes(word)));
    this.show(this.matching.slice(0, this.batch));
    this.setTabStop(this.shown[0]?.row);
    this.box.scrollTop = 0;
  }

  showMore() {
    const before = new Set(this.shown);
    this.show(this.matching.slice(0, this.shown.length + this.batch));
    this.focus(this.shown.find((entry) => !before.has(entry))?.row ?? this.shown.at(-1).row);
  }

  show(entries) {
    this.shown = entries;
    this.box.querySelector("ol").replaceChildren(...entries.map((entry) => (entry.row ??= this.makeRow(entry)).parentElement));
    this.box.querySelector(".sc-more").hidden = entries.length >= this.matching.length;
    this.box.querySelector(".sc-note").hidden = entries.length > 0;
  }

  /** Marks the pinned entity's row and brings it into the list's view, however rare it is. */
  choose(cluster) {
    this.chosen?.removeAttribute("aria-current");
    if (cluster === undefined) return;
    const entry = this.entries.find((other) => other.cluster === cluster);
    if (!this.shown.includes(entry)) this.show([...this.shown, entry]);
    this.chosen = entry.row;
    entry.row.setAttribute("aria-current", "true");
    this.setTabStop(entry.row);
    const [own, frame] = [entry.row, this.box].map((element) => element.getBoundingClientRect());
    this.box.scrollBy(0, Math.min(0, own.top - frame.top) + Math.max(0, own.bottom - frame.bottom));
  }

  setTabStop(row) {
    if (!row) return;
    this.tabStop.tabIndex = -1;
    row.tabIndex = 0;
    this.tabStop = row;
  }

  focus(row) {
    this.setTabStop(row);
    row?.focus();
  }

  moveFocus(from, by) {
    const index = this.shown.findIndex((entry) => entry.row === from) + by;
    if (index === this.shown.length) this.showMore();
    else this.focus(this.shown[index]?.row);
  }
}
