// Selecting rows, and refusing an upload before it is sent.
(() => {
  let last = null;
  document.addEventListener("click", ({ target, shiftKey }) => {
    if (!target.matches('[data-select-all], input[name="task"]')) return;
    const boxes = [...target.form.querySelectorAll('input[name="task"]')];
    const ends = [boxes.indexOf(last), boxes.indexOf(target)].sort((a, b) => a - b);
    let chosen = shiftKey && ends[0] >= 0 ? boxes.slice(ends[0], ends[1] + 1) : [];
    if (!boxes.includes(target)) chosen = boxes;
    for (const box of chosen) box.checked = target.checked;
    last = target;
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.mostBytes) return;
    const files = [...target.files];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    const over = bytes > target.dataset.mostBytes || files.length > target.dataset.mostFiles;
    target.setCustomValidity(over ? target.dataset.refusal : "");
    target.reportValidity();
  });
})();
