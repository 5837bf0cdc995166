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

const MARKING = { ArrowRight: "aspect +1", ArrowLeft: "aspect -1", Backspace: "clear", ".": "sentence +1", ",": "sentence -1" };
const SELECTING = { ArrowRight: "edge end +1", ArrowLeft: "edge end -1", ArrowDown: "edge start +1", ArrowUp: "edge start -1" };

function isForThePage(event) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return false;
  return !event.target.closest?.("textarea, select, dialog, input:not([type=checkbox])");
}

// The further keys of a scorecard.
export function markKeyOf(event) {
  if (!isForThePage(event)) return null;
  if (event.key === "Enter") return event.repeat || event.target.closest?.("a, button, summary") ? null : "enter";
  if (event.shiftKey && event.key in SELECTING) return SELECTING[event.key];
  const latin = /^[ -~]+$/.test(event.key);
  return MARKING[latin ? event.key : { Period: ".", Comma: "," }[event.code]] ?? null;
}

export function actionOf(event) {
  if (event.repeat || !isForThePage(event)) return null;
  if (event.key === "?" || event.key === "؟") return "help";
  const digit = /^\d$/.test(event.key) ? event.key : event.code.match(/^Digit(\d)$/)?.[1];
  if (digit) return `digit ${digit}`;
  if (event.shiftKey) return null;
  // On a keyboard with another script, the key's place stands for its letter.
  const latin = /^[ -~]+$/.test(event.key);
  const letter = latin ? event.key : (event.code.match(/^Key([A-Z])$/)?.[1] ?? "");
  return ACTIONS[letter.toLowerCase()] ?? null;
}
