// A view's tour: the marks that previous and next go through. They are the bar's own, or those of a pinned entity.

const SETTLING_FRAMES = 4; // after a jump, in which the blocks around a mark are drawn and get their true heights
const LOWEST_BAR = 0.25; // of a strip's height, as in entities.py
const tours = new WeakMap();
let lastTour; // takes the keys while nothing has the focus

const startOf = (mark) => Number(mark.dataset.start);
const firstPieces = (marks) =>
  [...marks].filter((mark) => !mark.classList.contains("sc-resumed")).sort((a, b) => startOf(a) - startOf(b));

/** Moves a class from the elements that have it to others, and gives those. */
function moveClass(name, from, to) {
  for (const element of from) element.classList.remove(name);
  for (const element of to) element.classList.add(name);
  return to;
}

function tourOf(element) {
  const view = element?.closest?.(".sc-view");
  if (!view || document.readyState === "loading") return undefined;
  // Gradio may write another result into the same elements, which drops the attribute.
  if (!view.hasAttribute("data-toured") || !tours.has(view)) tours.set(view, new Tour(view));
  view.toggleAttribute("data-toured", true);
  return tours.get(view);
}

class Tour {
  constructor(view) {
    this.view = view;
    this.text = view.querySelector(".sc-text");
    this.bar = view.querySelector(".sc-bar");
    this.length = Number(this.text.dataset.length);
    this.resting = { title: this.part(".sc-title").textContent, detail: this.part(".sc-detail").textContent };
    this.members = new Map(); // by cluster: its marks, speakers, row and node
    for (const member of view.querySelectorAll("[data-cluster]")) {
      if (!this.members.has(member.dataset.cluster)) this.members.set(member.dataset.cluster, []);
      this.members.get(member.dataset.cluster).push(member);
    }
    this.ownStops = this.stops = firstPieces(this.text.querySelectorAll(this.bar.dataset.stops));
    this.pinned = [];
    this.list = view.querySelector(".sc-list") && new EntityList(this);
    this.release();
  }

  part(selector) {
    return this.bar.querySelector(selector);
  }

  /** Follows the entity of `member`. Where columns stand side by side, it stays in that of `member`. */
  pin(member) {
    const cluster = member.dataset.cluster;
    const columnOf = (element) => element.closest("[data-column]")?.dataset.column;
    this.list?.choose(cluster);
    const members = this.members.get(cluster);
    const marks = members.filter((other) => other.matches(".sc-mention") && columnOf(other) === columnOf(member));
    const lines = this.view.querySelectorAll(`[data-between~="${cluster}"]`);
    this.follow(firstPieces(marks), [...members, ...lines], marks[0].dataset.tip.split("\n")[0]);
    this.view.style.setProperty("--pinned-hue", member.style.getPropertyValue("--hue"));
  }

  release() {
    this.follow(this.ownStops, [], this.resting.title);
    this.list?.choose(undefined);
    this.describe();
  }

  follow(stops, pinned, title) {
    this.stops = stops;
    this.pinned = moveClass("sc-pinned", this.pinned, pinned);
    this.view.classList.toggle("sc-following", pinned.length > 0);
    if (!pinned.length && document.activeElement === this.part(".sc-release")) this.text.focus({ preventScroll: true });
    this.part(".sc-release").hidden = !pinned.length;
    this.part(".sc-title").textContent = title;
    if (!stops.includes(this.current)) this.setCurrent(undefined);
    const everyMention = stops === this.ownStops && this.list; // which would only fill the strip
    this.drawStrip(this.part("svg"), everyMention ? [] : stops);
  }

  drawStrip(strip, marks) {
    const cells = new Map();
    for (const cell of marks.map((mark) => this.cellOf(mark, strip))) cells.set(cell, (cells.get(cell) ?? 0) + 1);
    const most = Math.max(...cells.values());
    const bars = [...cells].map(([cell, count]) => `M${cell} 1h1v-${Math.max(count / most, LOWEST_BAR).toFixed(2)}h-1z`);
    strip.querySelector("path").setAttribute("d", bars.join(""));
  }

  cellOf(mark, strip = this.part("svg")) {
    return Math.floor((startOf(mark) / this.length) * strip.viewBox.baseVal.width);
  }

  setCurrent(mark) {
    [this.current] = moveClass("sc-current", this.current ? [this.current] : [], mark ? [mark] : []);
    this.drawn = moveClass("sc-drawn", this.drawn ?? [], mark ? [mark.closest(".sc-block")] : []);
  }

  describe() {
    const mark = this.current;
    const number = (value) => value.toLocaleString("en");
    const lines = mark?.dataset.tip.split("\n").slice(this.pinned.length ? 1 : 0);
    const words = mark?.textContent.replace(/\s+/g, " ").replace(/^(.{39}).{2,}/u, "$1…");
    this.part(".sc-place").textContent = mark ? `${number(this.stops.indexOf(mark) + 1)} of ${number(this.stops.length)}` : "";
    this.part(".sc-detail").textContent = mark ? [`“${words}”`, ...lines].join(" · ") : this.resting.detail;
    this.part("rect").setAttribute("x", mark ? this.cellOf(mark) - 0.5 : 0);
    this.part("rect").setAttribute("width", mark ? 2 : 0);
  }

  go(mark) {
    if (!mark) return;
    lastTour = this;
    this.setCurrent(mark);
    this.describe();
    this.reveal(SETTLING_FRAMES);
  }

  step(by) {
    const from = this.stops.indexOf(this.current);
    this.go(this.stops.at(from >= 0 ? (from + by) % this.stops.length : this.firstInView() - (by < 0)) ?? this.stops[0]);
  }

  goNear(offset) {
    const distance = (mark) => Math.abs(startOf(mark) - offset);
    this.go(this.stops.reduce((best, mark) => (distance(mark) < distance(best) ? mark : best), this.stops[0]));
  }

  firstInView() {
    const top = Math.max(0, this.bar.getBoundingClientRect().bottom);
    let [low, high] = [0, this.stops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.stops[middle].getBoundingClientRect().bottom < top) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Scrolls only if the mark can't be seen, so that the text holds still under a click. */
  reveal(frames) {
    if (!this.current) return;
    if (frames) requestAnimationFrame(() => this.reveal(frames - 1));
    const boxed = getComputedStyle(this.text).overflowY === "auto";
    const frame = this.text.getBoundingClientRect();
    const [top, bottom] = boxed ? [frame.top, frame.bottom] : [this.bar.offsetHeight, innerHeight];
    const mark = this.current.getBoundingClientRect();
    if (mark.top < top || mark.bottom > bottom - 8) (boxed ? this.text : window).scrollBy(0, mark.top - (top + (bottom - top) / 3));
    if (boxed) this.current.scrollIntoView({ block: "nearest" });
  }
}
