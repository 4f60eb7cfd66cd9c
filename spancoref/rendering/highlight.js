// Lights up the cluster under the pointer or the focus, and shows the tooltip. The listeners sit on the
// document, so that they also serve results that are added later.
(() => {
  if (window.spancorefListens) return;
  window.spancorefListens = true;
  let tooltip, target;

  const point = (element) => {
    document.querySelectorAll(".sc-lit").forEach((lit) => lit.classList.remove("sc-lit"));
    tooltip?.remove();
    target = element?.closest?.(".sc-view [data-cluster], .sc-view [data-tip]");
    if (!target) return;
    if (target.dataset.cluster) {
      const cluster = target.closest(".sc-view").querySelectorAll(`[data-cluster="${target.dataset.cluster}"]`);
      cluster.forEach((member) => member.classList.add("sc-lit"));
    }
    if (!target.dataset.tip) return;
    // CSS draws the words from the attribute, so a selection never includes them.
    tooltip = document.body.appendChild(document.createElement("div"));
    tooltip.className = "sc-tooltip";
    tooltip.role = "tooltip";
    tooltip.ariaLabel = tooltip.dataset.tip = target.dataset.tip;
    const line = target.getClientRects()[0];
    const { width, height } = tooltip.getBoundingClientRect();
    tooltip.style.left = `${Math.max(4, Math.min(line.left, document.documentElement.clientWidth - width - 4))}px`;
    tooltip.style.top = `${line.top > height + 8 ? line.top - height - 6 : line.bottom + 6}px`;
  };

  document.addEventListener("mouseover", (event) => point(event.target));
  document.addEventListener("focusin", (event) => point(event.target));
  document.addEventListener("focusout", () => point(null));
  document.addEventListener("keydown", (event) => event.key === "Escape" && point(null));
  document.addEventListener("scroll", () => tooltip && point(target), true);
})();
