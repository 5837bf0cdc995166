// The case on the screen, and those that are loaded behind it.
const weightOf = (mark) => (mark.classList.contains("differs") ? 1000 : mark.textContent.length);

export class Deck {
  #stage = document.getElementById("stage");
  #cases = [];
  #shown = null;
  #seconds = new WeakMap();
  #since = 0;
  #mark = 0;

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

  toggle(name) {
    const fold = this.current?.querySelector(`[data-fold="${name}"]`);
    if (!fold) return false;
    fold.open = !fold.open;
    if (fold.open) fold.scrollIntoView({ block: "nearest" });
    return true;
  }

  nextMark() {
    const marks = this.current?.querySelectorAll(".response mark") ?? [];
    if (!marks.length) return;
    marks[this.#mark]?.classList.remove("at");
    this.#mark = (this.#mark + 1) % marks.length;
    marks[this.#mark].classList.add("at");
    marks[this.#mark].scrollIntoView({ block: "nearest" });
  }

  // False at the end of the answer, so that the page scrolls on.
  scroll(direction) {
    const pane = this.current?.querySelector(".response");
    if (!pane) return false;
    const before = pane.scrollTop;
    pane.scrollTop += direction * 80;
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
    this.#showEvidence(next.querySelector(".response"));
  }

  #showEvidence(pane) {
    this.#mark = -1;
    if (!pane || pane.scrollHeight <= pane.clientHeight) return;
    Object.assign(pane, { tabIndex: 0, role: "region", ariaLabel: "The whole answer" });
    const marks = [...pane.querySelectorAll("mark")].slice(0, 300);
    const spots = marks.map((mark) => ({ top: mark.offsetTop, size: weightOf(mark) }));
    const room = pane.clientHeight * 0.6;
    const inView = (from) =>
      spots.reduce((sum, { top, size }) => sum + (top >= from && top < from + room ? size : 0), 0);
    const best = spots.reduce((a, b) => (inView(b.top) > inView(a.top) ? b : a), spots[0]);
    if (best && best.top > room) pane.scrollTop = best.top - pane.clientHeight * 0.3;
  }
}
