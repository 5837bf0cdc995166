// What can be undone: decisions and skips in the order they were made, sent or not.
// The browser keeps it, since after a reload the server knows neither that order nor the unsent.
import { newToken, read, write } from "./storage.js";

const KEPT_FOR = 60 * 60_000;
const MOST = 200;

export class UndoList {
  #key;
  #steps;

  constructor(user, { resume }) {
    this.#key = `capbench.undo.${user}`;
    this.#steps = resume ? this.#stored() : [];
  }

  get empty() {
    return !this.#steps.length;
  }

  // A skip has no token. `again`: it replaces an earlier decision.
  push({ element, token, again }) {
    const step = { id: token ?? newToken(), token, again, result: element.dataset.result, at: Date.now() };
    this.#steps = [...this.#steps, { ...step, element }].slice(-MOST);
    write(this.#key, [...this.#stored(), step].slice(-MOST));
  }

  pop() {
    return this.remove(this.#steps.at(-1)?.id);
  }

  remove(id) {
    const step = this.#steps.find((one) => one.id === id);
    this.#steps = this.#steps.filter((one) => one !== step);
    write(this.#key, this.#stored().filter((one) => one.id !== id));
    return step;
  }

  #stored() {
    return (read(this.#key) ?? []).filter(({ at }) => Date.now() - at < KEPT_FOR);
  }
}
