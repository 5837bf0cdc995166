// Reading a case, on the review screen and on a result's page: its source, chat and passages.
const SUPPORT = {
  supported: "Supported by passage",
  contradicted: "Contradicted by passage",
  unsupported: "No support. The nearest is passage",
};

export function toggleSource(card) {
  const button = card?.querySelector("[data-source]");
  if (!button) return false;
  button.ariaPressed = button.ariaPressed !== "true";
  card.classList.toggle("as-source");
  for (const other of card.querySelectorAll("template[data-other]")) {
    const shown = other.previousElementSibling;
    shown.replaceWith(other.content);
    other.content.append(shown);
  }
  card.dispatchEvent(new Event("swapped", { bubbles: true }));
  return true;
}

// The answer as it is stored, but for its line ends.
export function sourceOf(card) {
  const pane = card.querySelector(".response");
  const other = pane?.querySelector("template")?.content;
  return (pane?.querySelector(":scope > .text") ?? other)?.textContent ?? "";
}

// Markup cuts a sentence into several elements, which share a `data-piece`.
export function choose(element) {
  const card = element.closest(".case");
  const { piece } = element.dataset;
  for (const one of card.querySelectorAll(".response .at")) one.classList.remove("at");
  const parts = piece ? card.querySelectorAll(`.response [data-piece="${piece}"]`) : [element];
  for (const one of parts) one.classList.add("at");
  showSupport(card, element.closest("[data-state]") ?? element.querySelector("[data-state]"));
  element.scrollIntoView({ block: "nearest" });
}

export function chooseNext(card, selector) {
  const all = [...(card?.querySelectorAll(`.response ${selector}`) ?? [])];
  const next = all[all.findLastIndex((one) => one.classList.contains("at")) + 1] ?? all[0];
  if (next) choose(next);
  return Boolean(next);
}

export function openNextPassage(card) {
  const passages = [...(card?.querySelectorAll("[data-passage]") ?? [])];
  const open = passages.filter((one) => one.open);
  const next = passages[open.length === 1 ? passages.indexOf(open[0]) + 1 : 0];
  for (const one of passages) one.open = one === next;
  if (next) {
    next.closest(".pane").scrollTop = next.offsetTop;
    next.closest(".pane").scrollIntoView({ block: "nearest" });
  }
  (next?.closest(".pane") ?? card)?.focus({ preventScroll: true });
  return passages.length > 0;
}

// Beside the answer where there is room, and else in a box under it.
function showSupport(card, sentence) {
  const box = card.querySelector(".support");
  if (!box) return;
  for (const mark of card.querySelectorAll(".retrieved mark")) mark.replaceWith(mark.textContent);
  box.hidden = !sentence;
  if (!sentence) return;
  const [title, under] = box.children;
  const [index, start, end] = sentence.dataset.support?.split(" ").map(Number) ?? [];
  const passage = card.querySelector(`[data-passage="${index}"]`);
  const beside = matchMedia("(min-width: 821px)").matches;
  title.textContent = passage ? `${SUPPORT[sentence.dataset.state]} ${index + 1}` : "No passage comes near this sentence";
  under.hidden = !passage || beside;
  if (beside) for (const one of card.querySelectorAll("[data-passage]")) one.open = one === passage;
  if (!passage) return;
  const text = passage.querySelector(".text");
  if (!beside) under.replaceChildren(text.cloneNode(true));
  const mark = markIn(beside ? text : under.firstChild, start, end);
  const pane = mark.closest(".pane");
  pane.scrollTop += mark.getBoundingClientRect().top - pane.getBoundingClientRect().top - 24;
  (beside ? mark : box).scrollIntoView({ block: "nearest" });
}

function markIn(text, start, end) {
  const letters = [...text.textContent]; // the server counts characters, not UTF-16 units
  const [from, to] = [start, end].map((at) => Math.max(0, at - text.dataset.from));
  const mark = Object.assign(document.createElement("mark"), { textContent: letters.slice(from, to).join("") });
  text.replaceChildren(letters.slice(0, from).join(""), mark, letters.slice(to).join(""));
  return mark;
}

// The chat comes as plain text, which stays if the server cannot be reached.
async function showConversation(fold) {
  const pane = fold.querySelector(".pane");
  pane.scrollTop = pane.scrollHeight;
  const address = fold.dataset.renderedAt;
  if (!address) return;
  const reply = await fetch(address, { headers: { "HX-Request": "true" }, redirect: "error" }).catch(() => null);
  if (!reply?.ok) return;
  delete fold.dataset.renderedAt;
  pane.innerHTML = await reply.text();
  pane.scrollTop = pane.scrollHeight;
}

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".case");
  if (!card) return;
  const sentence = target.closest(".response [data-state]");
  if (target.closest("[data-source]")) toggleSource(card);
  else if (target.closest("[data-next-sentence]")) chooseNext(card, "[data-state]");
  else if (sentence && getSelection().isCollapsed && !target.closest("a")) choose(sentence);
});
document.addEventListener(
  "toggle",
  ({ target }) => target.open && target.matches(".conversation") && showConversation(target),
  true,
);
