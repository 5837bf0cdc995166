// What goes with a decision besides its verdict. Each case keeps its own while it is in hand.
const form = document.getElementById("ruling");
const reasons = [...form.querySelectorAll("[name=reasons]")];
const kept = new WeakMap();
let betterAnswer = "";

export function remarks() {
  const ticked = reasons.filter((box) => box.checked).map((box) => box.value);
  return { note: form.elements.note.value, reasons: ticked, better_answer: betterAnswer };
}

export function swapRemarks(last, next) {
  if (last) kept.set(last, remarks());
  const now = kept.get(next) ?? JSON.parse(next?.dataset.remarks ?? "{}");
  form.elements.note.value = now.note ?? "";
  for (const box of reasons) box.checked = Boolean(now.reasons?.includes(box.value));
  betterAnswer = now.better_answer ?? "";
}

export function setBetterAnswer(text) {
  betterAnswer = text;
}

export function toggleReason(number) {
  reasons[number - 1]?.click();
}
