// The review screen. A key press moves on at once; the courier tells the server behind it.
import { Courier } from "./courier.js";
import { Deck } from "./deck.js";
import { actionOf } from "./keys.js";
import { Outbox, newToken } from "./outbox.js";

const IN_HAND = 3; // the case on the screen, and two behind it
const TICK = 10_000;
const TICKS_A_RENEWAL = 6;
const IDLE = 15 * 60_000; // after this long untouched, the leases are left to expire
const SAID = {
  correct: "✓ Correct",
  incorrect: "✕ Incorrect",
  critical: "✕ Incorrect, critical",
  bad_task: "Bad task",
  unsure: "Unsure",
};
const TROUBLE = {
  401: "Your sign-in has ended.",
  403: "The server refused: you may need to sign in again, or your role has changed.",
};

const byId = (id) => document.getElementById(id);
const { base, user, only, undoable } = byId("bench").dataset;
const form = byId("ruling");
const reasons = [...form.elements.reasons];
const screenId = newToken();
const outbox = new Outbox(user);
const deck = new Deck(caseChanged);
const remarksOf = new WeakMap();
const done = undoable.split(" ").filter(Boolean).map((token) => ({ token })); // for undo
let tally = 0; // decisions since the page was loaded
let drained = false;
let touched = Date.now();

const courier = new Courier({
  base,
  query: only ? "" : location.search,
  outbox,
  screen: { common, arrived, refused, trouble },
});

// What the courier asks and tells

function unsent() {
  return outbox.items().filter(({ action }) => action === "decide" || action === "skip");
}

function common(item) {
  const behind = unsent().filter(({ key }) => key !== item.key);
  return {
    by: user,
    screen: screenId,
    holding: [...deck.results, ...behind.map(({ values }) => values.result)].join(","),
    want: only ? 0 : Math.max(0, IN_HAND - deck.results.length),
  };
}

function arrived(answer, item) {
  const decided = unsent().map(({ values }) => values.result);
  const had = deck.results.length;
  const [lost, blind] = [answer.dataset.lost.split(" "), answer.dataset.unaided.split(" ")];
  // While an undo waits, the server does not yet know that its case is ours again.
  if (!outbox.next()) deck.drop(({ result }) => lost.includes(result));
  const { result, atOnce } = deck.current?.dataset ?? {};
  if (item.action === "load" && !outbox.next() && lost.includes(result) && atOnce === undefined) {
    say("Someone else has taken or settled this case.");
  }
  // An audit was drawn after these were loaded with their scores.
  deck.drop((data) => blind.includes(data.result) && !("blind" in data));
  for (const element of answer.querySelectorAll(".case")) {
    if ("atOnce" in element.dataset) deck.putFirst(element);
    else if (!decided.includes(element.dataset.result)) deck.append(element);
  }
  answer.remove();
  drained = Boolean(only) || "drained" in answer.dataset;
  if (item.action === "propose") say(`Proposed “${item.values.text}”`);
  const more = !drained || deck.results.length < had;
  if (!only && more && deck.results.length < IN_HAND && !outbox.next()) courier.load();
  draw();
}

function refused(reason, { action, values }) {
  const note = values.note ? ` Your note was: ${values.note}` : "";
  const what = action === "decide" ? "A decision was not saved. " : "";
  byId("refusal").firstElementChild.textContent = what + reason + note;
  byId("refusal").hidden = false;
  if (action !== "load") courier.load();
}

function trouble(status) {
  const notice = byId("connection");
  notice.hidden = status === null;
  if (notice.hidden) return;
  const count = unsent().filter(({ action }) => action === "decide").length;
  const kept = count === 1 ? "1 decision is" : `${count} decisions are`;
  const text = [
    TROUBLE[status] ?? "The server cannot be reached. Trying again…",
    count ? `${kept} kept in this browser, and will be sent.` : "",
  ].join(" ");
  if (notice.firstElementChild.textContent !== text) notice.firstElementChild.textContent = text;
  notice.lastElementChild.hidden = !(status in TROUBLE);
}

// Drawing

function say(text, kind = "") {
  const words = Object.assign(document.createElement("span"), { textContent: text, className: kind });
  byId("said").replaceChildren(words);
}

function draw() {
  const finished = !deck.current && drained && !outbox.next();
  const appears = finished && byId("finished").hidden;
  byId("finished").hidden = !finished;
  byId("waiting").hidden = finished || Boolean(deck.current);
  for (const control of form.elements) control.disabled = !deck.current;
  form.querySelector("[data-do=undo]").disabled = !done.length;
  byId("tally").textContent = tally && !only ? `You decided ${tally.toLocaleString("en")}` : "";
  byId("bench").dataset.unsent = outbox.items().length;
  if (appears) focus(byId("finished"));
}

function focus(element) {
  if (!document.querySelector("dialog[open]")) element?.focus({ preventScroll: true });
}

function remarks() {
  const ticked = reasons.filter((box) => box.checked).map((box) => box.value);
  return { note: form.elements.note.value, reasons: ticked };
}

function caseChanged(last, next) {
  if (last) remarksOf.set(last, remarks());
  const kept = remarksOf.get(next) ?? { note: "", reasons: [] };
  form.elements.note.value = kept.note;
  for (const box of reasons) box.checked = kept.reasons.includes(box.value);
  const guidelines = next?.querySelector("[data-fold=guidelines]");
  if (guidelines) guidelines.open = setting("guidelines") === "open";
  draw();
  focus(next);
}

function setting(name, value) {
  try {
    if (value) localStorage.setItem(`capbench.${name}`, value);
    return localStorage.getItem(`capbench.${name}`);
  } catch {
    return null;
  }
}

// Acting

function post(action, values = {}) {
  outbox.add(action, values);
  queueMicrotask(() => {
    draw();
    courier.send();
  });
}

function decide(name) {
  const element = deck.current;
  if (!element) return;
  const token = newToken();
  post("decide", {
    ...remarks(),
    token,
    result: element.dataset.result,
    version: element.dataset.version,
    resolve: "resolve" in element.dataset,
    decision: name === "critical" ? "incorrect" : name,
    critical: name === "critical",
    seconds: deck.seconds(),
  });
  done.push({ token, element });
  tally++;
  if (done.length > 200) done.shift();
  say(`${SAID[name]}: ${element.dataset.taskId}`, name);
  deck.advance();
}

function skip() {
  const element = deck.current;
  if (!element) return;
  post("skip", { result: element.dataset.result });
  done.push({ element });
  say("blind" in element.dataset ? "Skipped. A blind case comes back." : "Skipped");
  deck.advance();
}

function undo() {
  const last = done.pop();
  if (!last) return say("Nothing to undo");
  if (last.token) post("undo", { token: last.token, show: !last.element });
  else post("unskip", { result: last.element.dataset.result });
  if (last.token && last.element) tally--;
  if (last.element) deck.putFirst(last.element);
  say("Undone");
}

function propose() {
  if (!deck.current) return;
  if (!deck.current.querySelector("[data-do=propose]")) return say("This case has no words to propose");
  const pane = deck.current.querySelector(".response");
  const selection = getSelection();
  const inside = pane.contains(selection.anchorNode) && pane.contains(selection.focusNode);
  const text = inside ? selection.toString().trim() : "";
  if (text) return post("propose", { result: deck.current.dataset.result, text });
  byId("words").value = pane.textContent;
  byId("propose").showModal();
  byId("words").select();
  byId("words").scrollTop = 0;
}

function open(id) {
  byId(id).showModal();
  byId(id).querySelector("[hx-get]")?.dispatchEvent(new Event("opened"));
}

const actions = {
  ...Object.fromEntries(Object.keys(SAID).map((name) => [name, () => decide(name)])),
  ...Object.fromEntries(reasons.map((box, i) => [`reason ${i + 1}`, () => box.click()])),
  skip,
  undo,
  propose,
  note() {
    form.classList.add("remarking");
    form.elements.note.focus();
  },
  remarks: (button) => (button.ariaExpanded = form.classList.toggle("remarking")),
  evidence: () => deck.nextMark(),
  guidelines: () => deck.toggle("guidelines") || say("This dataset has no guidelines"),
  context: () => deck.toggle("context") || say("This task has no context"),
  reasoning: () => deck.toggle("reasoning") || say("This answer has no reasoning apart"),
  filters: () => only || open("filters"),
  history: () => open("history"),
  help: () => open("help"),
  dismiss: () => (byId("refusal").hidden = true),
  bring_back: () => post("bring-back"),
  reopen(button) {
    byId("history").close();
    post("reopen", { result: button.dataset.result });
  },
};

// Listening

document.addEventListener("keydown", (event) => {
  const leavesNote = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.target === form.elements.note && leavesNote && !event.isComposing) {
    event.preventDefault();
    return focus(deck.current);
  }
  if (direction && event.target === deck.current && deck.scroll(direction)) return event.preventDefault();
  const action = byId("keys-on").checked && !document.querySelector("dialog[open]") && actionOf(event);
  if (!action) return;
  event.preventDefault();
  actions[action]();
});

byId("bench").addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  // The second click of a double click would fall on a case that nobody has read.
  if (button && (event.detail < 2 || button.dataset.do === "undo")) actions[button.dataset.do](button);
});
// A clicked button takes neither the selection nor the focus: Space would press it again.
byId("bench").addEventListener("mousedown", (e) => e.target.closest("[data-do]") && e.preventDefault());
// Swapping in the same words would take the focus off a link among them.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.fragment.textContent === detail.target.textContent) detail.shouldSwap = false;
});
byId("stage").addEventListener(
  "toggle",
  ({ target }) => target.dataset.fold === "guidelines" && setting("guidelines", target.open ? "open" : "shut"),
  true,
);
form.addEventListener("submit", (event) => event.preventDefault());
byId("proposal").addEventListener("submit", () => {
  const { value, selectionStart, selectionEnd } = byId("words");
  const text = value.slice(selectionStart, selectionEnd).trim() || value.trim();
  if (deck.current) post("propose", { result: deck.current.dataset.result, text });
});
byId("words").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId("proposal").requestSubmit();
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => focus(deck.current));
}
byId("keys-on").checked = setting("keys") !== "off";
byId("keys-on").addEventListener("change", ({ target }) => setting("keys", target.checked ? "on" : "off"));

for (const name of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  const touch = () => {
    if (Date.now() - touched > IDLE) courier.load();
    touched = Date.now();
  };
  addEventListener(name, touch, { passive: true, capture: true });
}
let ticks = 0;
setInterval(() => {
  const due = ++ticks % TICKS_A_RENEWAL === 0 || (!deck.current && !only);
  if (due && !document.hidden && Date.now() - touched < IDLE) courier.load();
}, TICK);
addEventListener("online", () => courier.load());
document.addEventListener("visibilitychange", () => document.hidden || courier.load());
addEventListener("beforeunload", (event) => outbox.fragile && event.preventDefault());
addEventListener("pagehide", () => {
  // A case with an unsent decision stays leased, or someone else would decide it too.
  if (unsent().length) return;
  const csrfmiddlewaretoken = form.elements.csrfmiddlewaretoken.value;
  navigator.sendBeacon(`${base}leave/`, new URLSearchParams({ csrfmiddlewaretoken, screen: screenId }));
});

if (only) post("reopen", { result: only });
else courier.load();
draw();
