// What goes with a decision besides its verdict. Each case keeps its own while it is in hand.
import { Marks } from "./marks.js";

const form = document.getElementById("ruling");
const reasons = [...form.querySelectorAll("[name=reasons]")];
const kept = new WeakMap();
const scorecards = new WeakMap();
let betterAnswer = "";

export let marks = null; // of the case on the screen, where its dataset has a scorecard

export function remarks() {
  const ticked = reasons.filter((box) => box.checked).map((box) => box.value);
  return { note: form.elements.note.value, reasons: ticked, better_answer: betterAnswer };
}

export function swapRemarks(last, next, say) {
  if (last) kept.set(last, remarks());
  const now = kept.get(next) ?? JSON.parse(next?.dataset.remarks ?? "{}");
  form.elements.note.value = now.note ?? "";
  for (const box of reasons) box.checked = Boolean(now.reasons?.includes(box.value));
  betterAnswer = now.better_answer ?? "";

  const controls = next?.querySelector(".marks");
  if (controls) scorecards.set(next, new Marks(next, controls, { say }));
  marks = scorecards.get(next) ?? null;
  document.getElementById("scorecard").replaceChildren(...(marks ? [marks.element] : []));
  marks?.shown();
}

export function setBetterAnswer(text) {
  betterAnswer = text;
}

// A scorecard has the reasons among its aspects, if it keeps them.
export function pressDigit(digit) {
  if (marks) marks.press(`digit ${digit}`);
  else reasons[digit - 1]?.click();
}

document.addEventListener("selectionchange", () => marks?.selectionChanged());
