// The case on the screen, and those that are loaded behind it.
const weightOf = (mark) => (mark.classList.contains("differs") ? 1000 : mark.textContent.length);

export class Deck {
  #stage = document.getElementById("stage");
  #cases = [];
  #shown = null;
  #seconds = new WeakMap();
  #since = 0;

  constructor(onChange) {
    this.onChange = onChange;
    document.addEventListener("visibilitychange", () => this.#count());
  }

  get current() {
    return this.#cases[0];
  }

  get results() {
    return this.#cases.map((one) => one.dataset.result);
  }

  append(element) {
    if (!this.results.includes(element.dataset.result)) this.#cases.push(element);
    this.#show();
  }

  putFirst(element) {
    const others = this.#cases.filter((one) => one.dataset.result !== element.dataset.result);
    this.#cases = [element, ...others];
    this.#show();
  }

  // Never the one on the screen: someone may be reading it.
  drop(isStale) {
    this.#cases = this.#cases.filter((one, i) => i === 0 || !isStale(one.dataset));
  }

  advance() {
    this.#cases.shift();
    this.#show();
  }

  // How long the case has been in view.
  seconds() {
    this.#count();
    return (this.#seconds.get(this.current) ?? 0).toFixed(1);
  }

  toggle(...names) {
    const folds = names.flatMap((name) => this.current?.querySelector(`[data-fold="${name}"]`) ?? []);
    const open = !folds.some((fold) => fold.open);
    for (const fold of folds) fold.open = open;
    if (open) folds[0]?.scrollIntoView({ block: "nearest" });
    // The arrow keys then scroll what was unfolded.
    ((open && folds[0]?.querySelector(".pane")) || this.current)?.focus({ preventScroll: true });
    return folds.length > 0;
  }

  // With 0, to the start. False at the end of the answer, so that the page scrolls on.
  scroll(direction) {
    const pane = this.current?.querySelector(".response");
    if (!pane) return false;
    const before = pane.scrollTop;
    pane.scrollTop = direction ? before + direction * 80 : 0;
    return pane.scrollTop !== before;
  }

  #count() {
    const now = performance.now();
    if (this.#shown && this.#since) {
      const before = this.#seconds.get(this.#shown) ?? 0;
      this.#seconds.set(this.#shown, before + (now - this.#since) / 1000);
    }
    this.#since = document.hidden ? 0 : now;
  }

  #show() {
    const [last, next] = [this.#shown, this.current ?? null];
    if (last === next) return;
    this.#count();
    this.#shown = next;
    this.#stage.replaceChildren(...(next ? [next] : []));
    this.onChange(last, next);
    if (!next) return;
    const sameTask = last?.dataset.task === next.dataset.task;
    next.querySelector(".same").hidden = !sameTask || last.dataset.result === next.dataset.result;
    getSelection().removeAllRanges();
    scrollTo(0, 0);
    const passage = next.querySelector("[data-passage][open]");
    if (passage) passage.closest(".pane").scrollTop = passage.offsetTop - 32;
    this.#showEvidence(next.querySelector(".response"));
  }

  #showEvidence(pane) {
    if (!pane) return;
    pane.previousElementSibling.hidden = true;
    if (pane.scrollHeight <= pane.clientHeight) return;
    Object.assign(pane, { tabIndex: 0, role: "region", ariaLabel: "The whole answer" });
    const sign = pane.previousElementSibling;
    pane.onscroll = () => (sign.hidden = pane.scrollTop < 8);
    // An answer that is judged sentence by sentence is read from its start.
    if (pane.querySelector("[data-piece]")) return;
    const marks = [...pane.querySelectorAll("mark")].slice(0, 300);
    const spots = marks.map((mark) => ({ top: mark.getBoundingClientRect().top - pane.getBoundingClientRect().top, size: weightOf(mark) }));
    const room = pane.clientHeight * 0.6;
    const inView = (from) =>
      spots.reduce((sum, { top, size }) => sum + (top >= from && top < from + room ? size : 0), 0);
    const best = spots.reduce((a, b) => (inView(b.top) > inView(a.top) ? b : a), spots[0]);
    if (best && best.top > room) pane.scrollTop = best.top - pane.clientHeight * 0.3;
    pane.onscroll();
  }
}
