// Clicks and keys. The listeners sit on the document, so that they also serve results that are added later.

const STEPS = { ArrowRight: 1, n: 1, N: 1, ArrowLeft: -1, p: -1, P: -1 };
const drawerOf = (tour) => tour.view.querySelector(".sc-side");

/** Goes to one of the bar's own stops. The report's list of cases asks for that with an event. */
function visit(stop) {
  const tour = tourOf(stop);
  tour.release();
  tour.go(stop.matches(".sc-resumed") ? tour.stops.find((first) => first.dataset.start === stop.dataset.start) : stop);
}

function choose(tour, member) {
  tour.pin(member);
  if (tour.stops.includes(member)) tour.go(member);
  else tour.goNear(Number(member.dataset.start ?? 0));
}

document.addEventListener("spancoref-visit", (event) => visit(event.target));

document.addEventListener("click", (event) => {
  const tour = tourOf(event.target);
  if (!tour) return;
  const hit = (selector) => event.target.closest(selector);
  if (hit(".sc-text") && !getSelection().isCollapsed) return; // the end of a drag that selects words
  const [member, strip] = [hit("[data-cluster]"), hit(".sc-strip")];
  if (hit(".sc-close") || (member && hit(".sc-side"))) drawerOf(tour).togglePopover(false);

  if (hit("[data-step]")) tour.step(Number(hit("[data-step]").dataset.step));
  else if (hit(".sc-release")) tour.release();
  else if (hit(".sc-more")) tour.list.showMore();
  else if (hit(".sc-open")) {
    drawerOf(tour).togglePopover(true);
    (tour.list?.tabStop ?? tour.view.querySelector(".sc-close")).focus();
  } else if (strip) {
    if (member) tour.pin(member);
    tour.goNear(pressedAt * tour.length);
  } else if (flagAround(event.target)) visit(flagAround(event.target));
  else if (member) choose(tour, member);
  else if (hit(".sc-text [data-tip]")) visit(hit("[data-tip]"));
});

// How far along a strip it was pressed. By the end of the click, the drawer with the strip may have closed.
let pressedAt = 0;
document.addEventListener("pointerdown", (event) => {
  const frame = event.target.closest?.(".sc-strip")?.getBoundingClientRect();
  if (frame) pressedAt = (event.clientX - frame.left) / frame.width;
});

document.addEventListener("input", (event) => {
  if (event.target.matches(".sc-search")) tourOf(event.target)?.list.search(event.target.value);
});

/** Acts on a key, and says whether it did. */
function press(tour, key, target) {
  const [inSearch, inList, inText] = [".sc-search", ".sc-entity", ".sc-text"].map((part) => target.matches(part));
  if (key === "Escape") {
    if (!tour.pinned.length || drawerOf(tour)?.matches(":popover-open") || (inSearch && target.value)) return false;
    tour.release();
  } else if (inSearch) {
    if (key !== "ArrowDown" && key !== "Enter") return false;
    tour.list.focus(tour.list.shown[0]?.row);
    if (key === "Enter") tour.list.shown[0]?.row.click();
  } else if (key in STEPS) tour.step(STEPS[key]);
  else if (inList && (key === "ArrowDown" || key === "ArrowUp")) tour.list.moveFocus(target, key === "ArrowUp" ? -1 : 1);
  else if (inText && (key === "Home" || key === "End")) tour.go(tour.stops.at(key === "Home" ? 0 : -1));
  else if (inText && key === "Enter" && tour.current?.dataset.cluster) choose(tour, tour.current);
  else return false;
  return true;
}

// While capturing, because notebooks have their own uses for these keys.
document.addEventListener(
  "keydown",
  (event) => {
    const tour = event.target === document.body ? tourOf(lastTour?.view) : tourOf(event.target);
    if (!tour?.view.isConnected || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (press(tour, event.key, event.target)) event.preventDefault();
  },
  true,
);

// A copy is the original text, whatever has become of its line breaks on the screen.
document.addEventListener("copy", (event) => {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : undefined;
  const node = range?.commonAncestorContainer;
  if (!(node?.closest ? node : node?.parentElement)?.closest(".sc-view:not(.sc-aligned) .sc-text")) return;
  event.clipboardData.setData("text/plain", range.toString());
  event.preventDefault();
});
