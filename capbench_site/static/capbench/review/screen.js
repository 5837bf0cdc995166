// The review screen. A key press moves on at once; the courier tells the server behind it.
import { Deck } from "./deck.js";
import { actionOf, markKeyOf } from "./keys.js";
import { chooseNext, openNextPassage, toggleSource } from "./reading.js";
import { marks, pressDigit, remarks, swapRemarks } from "./remarks.js";
import { newToken, setting } from "./storage.js";
import { suggesting } from "./suggesting.js";
import { UndoList } from "./undo.js";
import { base, courier, outbox, user } from "./waiting.js";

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

const byId = (id) => document.getElementById(id);
const { only, query } = byId("bench").dataset;
const form = byId("ruling");
const screenId = newToken();
const deck = new Deck(caseChanged);
const done = new UndoList(user, { resume: !only });
let tally = 0; // cases decided since the page was loaded
let drained = false;
let touched = Date.now();

Object.assign(courier, { query, common, arrived, refused });

// What the courier asks and tells

function unsent() {
  return outbox.items().filter(({ action }) => action === "decide" || action === "skip");
}

// What waited from a page with other filters goes under those, which may decide one's role.
const isForeign = (item) => (item.query ?? query) !== query;

function common(item) {
  if (isForeign(item)) return {};
  const behind = unsent().filter(({ key }) => key !== item.key);
  return {
    screen: screenId,
    holding: [...deck.results, ...behind.map(({ values }) => values.result)].slice(0, 50).join(","),
    want: only ? 0 : Math.max(0, IN_HAND - deck.results.length),
  };
}

function arrived(html, item) {
  if (isForeign(item)) return courier.load();
  htmx.swap("#arrivals", html, { swapStyle: "innerHTML", settleDelay: 0 });
  const answer = byId("arrivals").firstElementChild;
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
    if (decided.includes(element.dataset.result)) continue;
    if (!("atOnce" in element.dataset)) deck.append(element);
    else if (item.screen === screenId) deck.putFirst(element); // not what another page asked for
  }
  answer.remove();
  drained = Boolean(only) || "drained" in answer.dataset;
  if (item.action === "propose") say(`Proposed “${item.values.text}”`);
  const more = !drained || deck.results.length < had;
  if (!only && more && deck.results.length < IN_HAND && !outbox.next()) courier.load();
  draw();
}

function refused({ action, values }) {
  if (action === "decide") uncount(done.remove(values.token));
  if (action !== "load") courier.load();
  draw();
}

function uncount(step) {
  if (step?.token && step.element && !step.again) tally--;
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
  form.querySelector("[data-do=undo]").disabled = done.empty;
  byId("tally").textContent = tally && !only ? `You decided ${tally.toLocaleString("en")}` : "";
  byId("bench").dataset.unsent = outbox.items().length;
  if (appears) focus(byId("finished"));
}

function focus(element) {
  if (!document.querySelector("dialog[open]")) element?.focus({ preventScroll: true });
}

function caseChanged(last, next) {
  swapRemarks(last, next, say);
  const guidelines = next?.querySelector("[data-fold=guidelines]");
  if (guidelines) guidelines.open = setting("guidelines") === "open";
  draw();
  focus(next);
}

// Acting

function post(action, values = {}, more = {}) {
  outbox.add(action, values, { screen: screenId, query, ...more });
  queueMicrotask(() => {
    draw();
    courier.send();
  });
}

function decide(name) {
  const element = deck.current;
  if (!element) return;
  const { result, version, taskId } = element.dataset;
  const [token, again, resolve] = [newToken(), "decided" in element.dataset, "resolve" in element.dataset];
  const verdict = { decision: name === "critical" ? "incorrect" : name, critical: name === "critical" };
  const seen = { result, version, resolve, saw_score: !("blind" in element.dataset), seconds: deck.seconds() };
  if (marks && !marks.allow(verdict.decision, () => decide(name))) return;
  const more = name === "bad_task" || name === "unsure" ? { better_answer: "" } : {};
  // One that replaces nothing must not replace what its author decides elsewhere while it waits.
  post("decide", { ...remarks(), ...marks?.values(verdict.decision), ...more, ...verdict, ...seen, token }, { task: taskId, yields: !again });
  done.push({ element, token, again });
  if (!again) tally++;
  say(resolve && name === "unsure" ? "Unsure. It comes back after the others." : `${SAID[name]}: ${taskId}`, name);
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
  const { token, result, element, again } = last;
  // A save that is still being tried must not arrive after its undo.
  for (const item of outbox.decisions()) if (item.values.token === token) outbox.remove(item);
  post(token ? "undo" : "unskip", { ...(token && { token }), result, show: !element });
  uncount(last);
  if (element) deck.putFirst(element);
  say(again ? "Undone. Your earlier decision stands." : "Undone");
}

function open(id) {
  byId(id).showModal();
  byId(id).querySelector("[hx-get]")?.dispatchEvent(new Event("opened"));
}

const actions = {
  ...Object.fromEntries(Object.keys(SAID).map((name) => [name, () => decide(name)])),
  ...Object.fromEntries([..."0123456789"].map((digit) => [`digit ${digit}`, () => pressDigit(digit)])),
  ...suggesting({ deck, post, decide, say }),
  skip,
  undo,
  note() {
    form.classList.add("remarking");
    focus(form.elements.note);
  },
  remarks: (button) => (button.ariaExpanded = form.classList.toggle("remarking")),
  evidence: () => chooseNext(deck.current, "mark") || say("Nothing is highlighted"),
  sentence: () => chooseNext(deck.current, "[data-state]") || say("No sentence is tied to a passage"),
  passage: () => openNextPassage(deck.current) || say("This answer has no passages"),
  source: () => toggleSource(deck.current) || say("This is the source"),
  start: () => deck.scroll(0),
  guidelines: () => deck.toggle("guidelines") || say("This dataset has no guidelines"),
  context: () => deck.toggle("conversation", "context") || say("This task has no earlier turns or context"),
  reasoning: () => deck.toggle("steps", "reasoning") || say("This answer has no reasoning or tool calls"),
  filters: () => document.querySelector("[data-do=filters]") && open("filters"),
  history: () => open("history"),
  help: () => open("help"),
  bring_back: () => post("bring-back"),
  reopen(button) {
    byId("history").close();
    post("reopen", { result: button.dataset.result });
  },
};

// Listening

document.addEventListener("keydown", (event) => {
  const leavesNote = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  const direction = { ArrowDown: 1, ArrowUp: -1, Home: 0 }[event.key];
  if (event.target.matches?.("#ruling textarea") && leavesNote && !event.isComposing) {
    event.preventDefault();
    focus(deck.current);
    return event.key === "Enter" && event.target.closest(".marks") && marks.answered();
  }
  const keysOn = byId("keys-on").checked && !document.querySelector("dialog[open]");
  const markKey = keysOn && marks && markKeyOf(event);
  if (markKey && marks.press(markKey)) return event.preventDefault();
  if (direction !== undefined && event.target === deck.current && deck.scroll(direction)) return event.preventDefault();
  const action = keysOn && actionOf(event);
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
byId("bench").addEventListener("mousedown", (e) => e.target.closest("[data-do], .case button, .marks button") && e.preventDefault());
// Swapping in the same words would take the focus off a link among them.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.fragment.textContent === detail.target.textContent) detail.shouldSwap = false;
});
byId("stage").addEventListener(
  "toggle",
  ({ target }) => target.dataset.fold === "guidelines" && setting("guidelines", target.open ? "open" : "shut"),
  true,
);
byId("stage").addEventListener("swapped", () => marks?.paint());
form.addEventListener("submit", (event) => event.preventDefault());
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
