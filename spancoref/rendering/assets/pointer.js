// Lights up the entity under the pointer, and shows the tooltip.

let tooltip;
let lit = [];

function point(element) {
  const tour = tourOf(element);
  lit = moveClass("sc-lit", lit, tour?.members.get(element.closest("[data-cluster]")?.dataset.cluster) ?? []);
  tooltip?.remove();
  const target = tour && (flagAround(element) ?? element.closest("[data-tip]"));
  if (!target) return;
  // CSS draws the words from the attribute, so a selection never includes them.
  tooltip = document.body.appendChild(document.createElement("div"));
  tooltip.className = "sc-tooltip";
  tooltip.role = "tooltip";
  tooltip.ariaLabel = tooltip.dataset.tip = target.dataset.tip;
  const line = target.getClientRects()[0];
  const { width, height } = tooltip.getBoundingClientRect();
  tooltip.style.left = `${Math.max(4, Math.min(line.left, document.documentElement.clientWidth - width - 4))}px`;
  tooltip.style.top = `${line.top > height + 8 ? line.top - height - 6 : line.bottom + 6}px`;
}

/** The flag of exactly the mention that `element` is, or `element` itself if it is a flag. */
function flagAround(element) {
  const flag = element.closest(".sc-flag");
  return flag?.dataset.start === element.dataset.start && flag?.dataset.end === element.dataset.end ? flag : null;
}

document.addEventListener("pointerover", (event) => event.pointerType !== "touch" && point(event.target));
for (const name of ["click", "keydown"]) document.addEventListener(name, () => point(null));
document.addEventListener("scroll", () => tooltip?.remove(), true);
