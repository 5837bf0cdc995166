// Between a selection in the answer and offsets in the stored answer, which count characters.
// Each run of text says where it starts (`data-at`), and a formula also where it ends (`data-to`).
const lengthOf = (text) => [...text].length;
const runsIn = (pane) => [...pane.querySelectorAll("[data-at]")];
const endOf = (run) => Number(run.dataset.to ?? Number(run.dataset.at) + lengthOf(run.textContent));

function offsetAt(run, node, offset) {
  const before = new Range();
  before.setStart(run, 0);
  before.setEnd(node, offset);
  return Number(run.dataset.at) + lengthOf(before.toString());
}

// With no spaces at its ends. Null where nothing of the answer is selected.
export function selectedSpan(pane) {
  const selection = getSelection();
  if (!pane || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const pieces = runsIn(pane).filter((run) => range.intersectsNode(run)).flatMap((run) => {
    const at = Number(run.dataset.at);
    if (run.dataset.to) return [[at, endOf(run)]];
    const start = run.contains(range.startContainer) ? offsetAt(run, range.startContainer, range.startOffset) : at;
    const end = run.contains(range.endContainer) ? offsetAt(run, range.endContainer, range.endOffset) : endOf(run);
    const text = [...run.textContent].slice(start - at, end - at).join("");
    return text.trim() ? [[start + text.search(/\S/), end - (text.length - text.trimEnd().length)]] : [];
  });
  return pieces.length ? { start: pieces[0][0], end: pieces.at(-1)[1] } : null;
}

function pointAt(run, offset, side) {
  if (run.dataset.to) return [run, side === "start" ? 0 : run.childNodes.length];
  let units = [...run.textContent].slice(0, Math.max(0, offset - run.dataset.at)).join("").length;
  const walker = document.createTreeWalker(run, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
  return [walker.currentNode, units];
}

export function rangeOf(pane, { start, end }) {
  const runs = runsIn(pane).filter((run) => endOf(run) > start && run.dataset.at < end);
  const range = new Range();
  if (!runs.length) return range;
  range.setStart(...pointAt(runs[0], start, "start"));
  range.setEnd(...pointAt(runs.at(-1), end, "end"));
  return range;
}

// The answer's sentences or words, as they are shown.
function partsOf(pane, granularity) {
  const blocks = new Map();
  for (const run of runsIn(pane)) {
    const block = run.closest("p, li, td, th, pre, div");
    const letters = blocks.get(block) ?? blocks.set(block, []).get(block);
    const at = Number(run.dataset.at);
    const ofRun = run.dataset.to ? [["x", at, endOf(run)]] : [...run.textContent].map((one, i) => [one, at + i, at + i + 1]);
    const last = run.previousSibling;
    if (last?.nodeType === Node.TEXT_NODE) letters.push(["\n", at, at]);
    // One entry for each UTF-16 unit, which is what the segmenter counts.
    for (const [letter, from, to] of ofRun) for (const unit of letter.split("")) letters.push([unit, from, to]);
  }
  const segmenter = new Intl.Segmenter(undefined, { granularity });
  const parts = [...blocks.values()].flatMap((letters) =>
    [...segmenter.segment(letters.map(([unit]) => unit).join(""))]
      .filter(({ segment, isWordLike }) => segment.trim() && isWordLike !== false)
      .map(({ segment, index }) => ({
        start: letters[index + segment.search(/\S/)][1],
        end: letters[index + segment.trimEnd().length - 1][2],
      })),
  );
  return parts.sort((a, b) => a.start - b.start);
}

function select(pane, span) {
  const range = rangeOf(pane, span);
  getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  const [box, frame] = [range.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom) pane.scrollTop += box.top - frame.top - 24;
}

// `from`: the span to go on from, where nothing is selected.
export function selectSentence(pane, direction, from) {
  const [sentences, now] = [partsOf(pane, "sentence"), selectedSpan(pane) ?? from];
  const next = direction > 0 ? sentences.find((one) => one.start >= now?.end) : sentences.findLast((one) => one.end <= now?.start);
  if (sentences.length) select(pane, next ?? sentences.at(direction > 0 ? 0 : -1));
}

// Moves the selection's "start" or "end" by one word.
export function moveEdge(pane, edge, direction) {
  const now = selectedSpan(pane);
  if (!now) return selectSentence(pane, 1);
  const stops = partsOf(pane, "word").map((word) => word[edge]);
  const stop = direction > 0 ? stops.find((at) => at > now[edge]) : stops.findLast((at) => at < now[edge]);
  const moved = { ...now, [edge]: stop };
  if (moved.start < moved.end) select(pane, moved);
}
