// From a key press to the name of an action.
const ACTIONS = {
  c: "correct",
  x: "incorrect",
  k: "critical",
  b: "bad_task",
  u: "unsure",
  s: "skip",
  z: "undo",
  n: "note",
  a: "propose",
  w: "rewrite",
  e: "evidence",
  j: "sentence",
  p: "passage",
  v: "source",
  g: "guidelines",
  t: "context",
  r: "reasoning",
  f: "filters",
  h: "history",
};

export function actionOf(event) {
  if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return null;
  if (event.target.closest?.("textarea, select, dialog, input:not([type=checkbox])")) return null;
  if (event.key === "?" || event.key === "؟") return "help";
  const digit = /^[1-6]$/.test(event.key) ? event.key : event.code.match(/^Digit([1-6])$/)?.[1];
  if (digit) return `reason ${digit}`;
  if (event.shiftKey) return null;
  // On a keyboard with another script, the key's place stands for its letter.
  const latin = /^[ -~]+$/.test(event.key);
  const letter = latin ? event.key : (event.code.match(/^Key([A-Z])$/)?.[1] ?? "");
  return ACTIONS[letter.toLowerCase()] ?? null;
}
