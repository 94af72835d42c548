// A table that is wider than the page is stacked: each row becomes a block of labelled values.

/** @param {HTMLElement} frame */
function fit(frame) {
  const labels = [...frame.querySelectorAll("th")].map((heading) => heading.firstChild?.textContent ?? "");
  for (const row of frame.querySelectorAll("tbody tr:not(.why)")) {
    for (const [at, cell] of [...row.children].entries()) cell.setAttribute("data-label", labels[at]);
  }
  frame.classList.remove("stacked");
  frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
}

for (const section of document.querySelectorAll("details:has(.table)")) {
  const frame = /** @type {HTMLElement} */ (section.querySelector(".table"));
  const refit = () => section.hasAttribute("open") && fit(frame);
  refit();
  section.addEventListener("toggle", refit);
  addEventListener("resize", refit);
  new MutationObserver(refit).observe(frame, { childList: true, subtree: true });
}
