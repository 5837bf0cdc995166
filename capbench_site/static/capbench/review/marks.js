// A scorecard's marks on one case. One aspect has the digits; an answer moves them on to the next.
import { moveEdge, rangeOf, selectSentence, selectedSpan } from "./spans.js";

const isFinal = (decision) => decision === "correct" || decision === "incorrect";

export class Marks {
  #spans = new Map(); // by aspect
  #selected = null; // a tap on a phone may end the selection before it is heard of
  #labelled = null;
  #at = 0;
  #then = null; // the decision that waits for marks

  // `card`: the case. `element`: its controls, which the screen puts beside the decision's.
  constructor(card, element, { say }) {
    Object.assign(this, { card, element, say });
    this.aspects = [...element.querySelectorAll("[data-aspect]")];
    const given = JSON.parse(card.dataset.remarks ?? "{}");
    for (const aspect of this.aspects) this.#set(aspect, { ...given.marks, reasons: given.reasons }[aspect.dataset.aspect]);
    element.classList.toggle("if-incorrect", this.aspects.some((one) => one.dataset.when && this.#value(one) !== null));
    element.addEventListener("click", (event) => this.#clicked(event));
    element.addEventListener("focusin", ({ target }) => this.#goTo(target.closest("[data-aspect]")));
    this.#goTo(this.#asked[0]);
  }

  get #pane() {
    return this.card.querySelector(".response");
  }

  get #current() {
    return this.aspects[this.#at];
  }

  get #asked() {
    return this.aspects.filter((one) => !one.dataset.when || this.element.classList.contains("if-incorrect"));
  }

  // What goes with that decision.
  values(decision) {
    const asked = this.aspects.filter((one) => !one.dataset.when || decision === "incorrect");
    const given = asked.map((one) => [one.dataset.aspect, this.#value(one)]);
    const { reasons, ...marks } = Object.fromEntries(given.filter(([, value]) => value !== null));
    return { reasons: reasons ?? [], marks: JSON.stringify(marks), scorecard: this.element.dataset.version };
  }

  // False where marks must be asked for first. `then` is called once they are given.
  allow(decision, then) {
    const further = decision === "incorrect" && this.aspects.find((one) => !this.#asked.includes(one));
    if (isFinal(decision)) this.element.classList.toggle("if-incorrect", decision === "incorrect");
    const needed = this.#asked.find((one) => "required" in one.dataset && this.#value(one) === null);
    const wanted = isFinal(decision) && (needed || further);
    this.#then = wanted ? then : null;
    if (wanted) {
      this.#goTo(wanted);
      this.say(needed ? "This question needs an answer first" : "Answer this, or decide again to pass");
    }
    return !wanted;
  }

  // A decision that waited for marks does not outlast the case's turn on the screen.
  shown() {
    this.#then = null;
    this.#goTo(this.#asked.includes(this.#current) ? this.#current : this.#asked[0]);
    this.paint();
  }

  // False for a key that is not the scorecard's.
  press(key) {
    const [aspect, pane] = [this.#current, this.#pane];
    if (!this.#asked.includes(aspect)) return false;
    const selecting = pane && this.#asked.find((one) => one.dataset.kind === "spans");
    const [, verb, what, step] = key.match(/^(\w+)(?: (\w+))?(?: ([-+]1))?$/);
    if (verb === "digit") aspect.querySelector(`[aria-keyshortcuts="${what}"]`)?.click();
    else if (verb === "aspect") this.#move(Number(step));
    else if (verb === "enter" && aspect.dataset.kind === "text") aspect.querySelector("textarea").focus({ preventScroll: true });
    else if (verb === "enter") this.answered();
    else if (verb === "clear") this.#set(aspect, this.#spans.get(aspect)?.length > 1 ? this.#spans.get(aspect).slice(0, -1) : null);
    else if (!selecting) return false;
    else if (verb === "sentence") selectSentence(pane, Number(step), this.#labelled);
    else moveEdge(pane, what, Number(step));
    if ((verb === "sentence" || verb === "edge") && aspect.dataset.kind !== "spans") this.#goTo(selecting);
    return true;
  }

  answered() {
    const later = this.#asked.slice(this.#asked.indexOf(this.#current) + 1);
    const wanted = (one) => this.#value(one) === null && (one.dataset.when || "required" in one.dataset);
    const next = this.#then ? later.find(wanted) : later[0];
    if (next) this.#goTo(next);
    else this.#then?.();
  }

  selectionChanged() {
    this.#selected = selectedSpan(this.#pane) ?? this.#selected;
  }

  // Also after the answer's source is shown, which has other elements.
  paint() {
    const spans = this.#pane ? [...this.#spans.values()].flatMap((some) => some ?? []) : [];
    CSS.highlights?.set("labelled", new Highlight(...spans.map((span) => rangeOf(this.#pane, span))));
  }

  #move(step) {
    this.#goTo(this.#asked.at((this.#asked.indexOf(this.#current) + step) % this.#asked.length));
  }

  #goTo(aspect) {
    if (!aspect) return;
    this.#at = this.aspects.indexOf(aspect);
    for (const one of this.aspects) one.classList.toggle("at", one === aspect);
    this.element.querySelector(".place").textContent = `${this.#asked.indexOf(aspect) + 1} of ${this.#asked.length}`;
    // Not scrollIntoView, which would move the page under the bar too.
    const list = this.element.closest("#scorecard");
    if (list) list.scrollTop = aspect.offsetTop + aspect.offsetHeight + 2 - list.clientHeight;
  }

  #clicked(event) {
    const [aspect, target] = ["[data-aspect]", "button"].map((what) => event.target.closest(what));
    this.#goTo(aspect);
    if (!target) return;
    if (target.dataset.press) return this.press(target.dataset.press);
    const [{ kind }, now] = [aspect.dataset, this.#value(aspect)];
    const value = target.value ? JSON.parse(target.value) : null; // null: none applies
    if (target.dataset.span) this.#set(aspect, now.length > 1 ? now.filter((_, i) => i != target.dataset.span) : null);
    else if (value === null) this.#set(aspect, now?.length === 0 ? null : []);
    else if (kind === "spans") this.#label(aspect, value);
    else if (kind === "any_of") this.#set(aspect, toggled(now ?? [], value));
    else this.#set(aspect, now === value && event.detail ? null : value); // a second click takes it back
    const given = this.#value(aspect);
    if (given !== null && !(Array.isArray(given) && given.length)) this.answered();
  }

  #label(aspect, label) {
    const span = selectedSpan(this.#pane) ?? this.#selected;
    if (!span) return this.say("First select the words that it is for");
    this.#set(aspect, [...(this.#value(aspect) ?? []), { ...span, label }]);
    [this.#labelled, this.#selected] = [span, null];
    getSelection().removeAllRanges();
  }

  #value(aspect) {
    const { kind } = aspect.dataset;
    if (kind === "text") return aspect.querySelector("textarea").value.trim() || null;
    if (kind === "spans") return this.#spans.get(aspect) ?? null;
    const pressed = [...aspect.querySelectorAll("[aria-pressed=true]")];
    const values = pressed.filter((one) => one.value).map((one) => JSON.parse(one.value));
    return pressed.length ? (kind === "any_of" ? values : values[0]) : null;
  }

  #set(aspect, value = null) {
    if (aspect.dataset.kind === "text") aspect.querySelector("textarea").value = value ?? "";
    for (const button of aspect.querySelectorAll("[aria-pressed]")) {
      button.ariaPressed = button.value ? [value].flat().includes(JSON.parse(button.value)) : value?.length === 0;
    }
    if (aspect.dataset.kind !== "spans") return;
    this.#spans.set(aspect, value);
    aspect.querySelector(".labelled").replaceChildren(...(value ?? []).map((span, i) => this.#chip(span, i)));
    this.paint();
  }

  #chip(span, index) {
    const words = this.#pane ? rangeOf(this.#pane, span).toString() : "";
    const text = `${span.label}: “${words.length > 30 ? `${words.slice(0, 29)}…` : words}”`;
    const chip = Object.assign(document.createElement("button"), { type: "button", textContent: text, title: "Take it off" });
    chip.dataset.span = index;
    return chip;
  }
}

function toggled(values, value) {
  const now = values.includes(value) ? values.filter((one) => one !== value) : [...values, value];
  return now.length ? now : null;
}
