// Suggesting a reference: some words of the answer, or all of it rewritten.
import { sourceOf } from "./reading.js";
import { remarks, setBetterAnswer } from "./remarks.js";

const byId = (id) => document.getElementById(id);
const [words, better] = [byId("words"), byId("better")];
const drafts = new WeakMap(); // rewritings that were closed unsaved

export function suggesting({ deck, post, decide, say }) {
  const offers = (action) => deck.current?.querySelector(`[data-do=${action}]`);
  const send = (text) => post("propose", { result: deck.current.dataset.result, text });

  function rewrite() {
    if (!offers("rewrite")) return say("Only an answer with no reference is rewritten");
    better.value = drafts.get(deck.current) ?? (remarks().better_answer || sourceOf(deck.current));
    byId("rewrite").showModal();
    better.setSelectionRange(0, 0);
    better.scrollTop = 0;
  }

  function propose() {
    if (offers("rewrite")) return rewrite();
    if (!offers("propose")) return say("This case has no words to propose");
    const [pane, selection] = [deck.current.querySelector(".response"), getSelection()];
    const inside = pane.contains(selection.anchorNode) && pane.contains(selection.focusNode);
    const text = inside ? selection.toString().trim() : "";
    if (text) return send(text);
    words.value = sourceOf(deck.current);
    byId("propose").showModal();
    words.select();
    words.scrollTop = 0;
  }

  byId("proposal").addEventListener("submit", () => {
    const { value, selectionStart, selectionEnd } = words;
    if (deck.current) send(value.slice(selectionStart, selectionEnd).trim() || value.trim());
  });
  words.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    byId("proposal").requestSubmit();
  });
  byId("rewriting").addEventListener("submit", ({ submitter }) => {
    const text = better.value.trim();
    setBetterAnswer(text === sourceOf(deck.current) ? "" : text);
    decide(submitter.value);
  });
  better.addEventListener("input", () => drafts.set(deck.current, better.value));
  better.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("rewriting").querySelector("button").click();
  });
  return { propose, rewrite };
}
