// Lists the errors that a bar of a chart counts. Each leads to its place in its document.
(() => {
  const CONTEXT = 45; // characters on each side

  function element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function listCase(flag) {
    const cell = flag.closest("[data-column]");
    const before = new Range();
    before.setStart(cell, 0);
    before.setEndBefore(flag);
    const start = before.toString().length;
    const end = start + Number(flag.dataset.end) - Number(flag.dataset.start);
    const text = cell.textContent;
    const fold = flag.closest("details");
    const button = element("button", "");
    button.append(
      start > CONTEXT ? text.slice(start - CONTEXT, start).replace(/^\S*/, "…") : text.slice(0, start),
      element("b", text.slice(start, end), flag.className),
      text.length - end > CONTEXT ? text.slice(end, end + CONTEXT).replace(/\S*$/, "…") : text.slice(end),
      element("small", `${flag.dataset.tip.replace("\n", ": ")} · ${fold.querySelector(".id").textContent}`),
    );
    button.onclick = () => {
      fold.open = true;
      flag.closest(".sc-text").focus({ preventScroll: true });
      flag.dispatchEvent(new Event("spancoref-visit", { bubbles: true }));
    };
    const item = element("li", "");
    item.append(button);
    return item;
  }

  document.addEventListener("click", (event) => {
    const bar = event.target.closest(".chart button");
    if (!bar) return;
    const wanted = [...new Set([bar.dataset.group, event.target.dataset.kind])].filter(Boolean);
    const flags = [...document.querySelectorAll(".sc-text .sc-flag:not(.sc-resumed)")].filter((flag) =>
      wanted.every((group) => flag.dataset.groups.split("|").includes(group)),
    );
    document.querySelector(".chart [aria-current]")?.removeAttribute("aria-current");
    bar.setAttribute("aria-current", "true");
    const cases = document.getElementById("cases");
    const [heading, list] = cases.children;
    heading.textContent = `${wanted.join(", ")}: ${flags.length.toLocaleString("en")}`;
    list.replaceChildren();
    for (const flag of flags) list.append(listCase(flag));
    cases.hidden = false;
    list.scrollTop = 0;
    heading.focus({ preventScroll: true });
    cases.scrollIntoView({ block: "nearest" });
  });
})();
