// The list of entities: search, rows in batches, and one Tab stop with arrow keys inside.

const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

class EntityList {
  constructor(view) {
    this.box = view.querySelector(".sc-list");
    this.rows = this.matching = [...this.box.querySelectorAll(".sc-entity")];
    this.batch = Number(this.box.dataset.rows);
    this.shown = this.rows.slice(0, this.batch);
    this.tabStop = this.rows[0];
  }

  search(query) {
    const wordsOf = (row) => [...row.querySelectorAll(".sc-name, .sc-about")].map((part) => part.textContent).join(" ");
    this.words ??= this.rows.map((row) => searchable(wordsOf(row)));
    const wanted = searchable(query).split(/\s+/);
    this.matching = this.rows.filter((_, index) => wanted.every((word) => this.words[index].includes(word)));
    this.show(this.matching.slice(0, this.batch));
    this.setTabStop(this.shown[0]);
    this.box.scrollTop = 0;
  }

  showMore() {
    const before = new Set(this.shown);
    this.show(this.matching.slice(0, this.shown.length + this.batch));
    this.focus(this.shown.find((row) => !before.has(row)));
  }

  show(rows) {
    for (const row of this.shown) row.parentElement.hidden = true;
    for (const row of rows) row.parentElement.hidden = false;
    this.shown = rows;
    this.box.querySelector(".sc-more").hidden = rows.length >= this.matching.length;
    this.box.querySelector(".sc-note").hidden = rows.length > 0;
  }

  /** Marks the pinned entity's row and brings it into the list's view, however rare it is. */
  choose(row) {
    this.chosen?.removeAttribute("aria-current");
    this.chosen = row;
    if (!row) return;
    row.setAttribute("aria-current", "true");
    if (row.parentElement.hidden) this.show(this.rows.filter((other) => other === row || !other.parentElement.hidden));
    this.setTabStop(row);
    const [own, frame] = [row, this.box].map((element) => element.getBoundingClientRect());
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
    const index = this.shown.indexOf(from) + by;
    if (index === this.shown.length) this.showMore();
    else this.focus(this.shown[index]);
  }
}
