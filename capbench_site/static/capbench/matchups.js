// The side-by-side screen's keys. Each presses a button, so the page also works without them.
(() => {
  const pair = document.getElementById("pair");
  const FOLDS = { c: "conversation", r: "reference", g: "guidelines", p: "passages" };
  const open = new Set(); // what was unfolded stays so for the next pair
  const folds = (name) => pair.querySelectorAll(`[data-fold="${name}"]`);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" && target.matches("a, button, summary")) return;
    // A wide table or block of code that has the focus scrolls with the arrows.
    if (key.startsWith("Arrow") && target !== document.body && target.scrollWidth > target.clientWidth) return;
    const button = pair.querySelector(`[data-keys~="${CSS.escape(key)}"]`);
    if (button) {
      event.preventDefault();
      button.click();
    } else if (FOLDS[key]) {
      const wanted = !folds(FOLDS[key])[0]?.open;
      for (const fold of folds(FOLDS[key])) fold.open = wanted;
    }
  });

  pair.addEventListener("toggle", ({ target }) => {
    if (target.dataset.fold) open[target.open ? "add" : "delete"](target.dataset.fold);
  }, true);
  pair.addEventListener("htmx:afterSwap", () => {
    for (const name of open) for (const fold of folds(name)) fold.open = true;
  });
})();
