// The case list: a short URL for its filters, and ticking rows.

const filters = document.getElementById("filters");
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

const bulk = document.getElementById("bulk");
if (bulk) {
  const ticks = [...bulk.querySelectorAll("[name=ids]")];
  const tickPage = document.getElementById("tick-page");
  let lastTicked = null;

  const showCount = () => {
    const count = ticks.filter((tick) => tick.checked).length;
    document.getElementById("ticked-count").textContent = count;
    tickPage.checked = count === ticks.length;
    tickPage.indeterminate = count > 0 && count < ticks.length;
  };

  bulk.addEventListener("click", ({ target, shiftKey }) => {
    if (target.type !== "checkbox") return;
    let affected = ticks;
    if (target !== tickPage) {
      const here = ticks.indexOf(target);
      const from = shiftKey ? (lastTicked ?? here) : here;
      affected = ticks.slice(Math.min(from, here), Math.max(from, here) + 1);
      lastTicked = here;
    }
    for (const tick of affected) tick.checked = target.checked;
    // Whoever ticks a row means the ticked rows, whatever she chose before.
    bulk.elements.scope.value = "ticked";
    showCount();
  });
  // An export leaves the page in place.
  bulk.addEventListener("submit", ({ submitter }) => submitter.closest("details")?.removeAttribute("open"));
  addEventListener("pageshow", showCount);
}
