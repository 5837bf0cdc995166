// What the server has yet to confirm. It outlives a reload, a sign-out and a closed browser.
// Each item has a key of its own, so that two tabs never overwrite each other's.
import { forget, isFragile, keysFrom, newToken, read, write } from "./storage.js";

export class Outbox {
  #prefix;
  #parked = new Set();
  #last = 0;

  // With no user, it holds everyone's.
  constructor(user) {
    this.#prefix = user ? `capbench.outbox.${user}.` : "capbench.outbox.";
  }

  add(action, values, more = {}) {
    this.#last = Math.max(Date.now(), this.#last + 1, (this.items().at(-1)?.at ?? 0) + 1);
    write(`${this.#prefix}${this.#last}.${newToken()}`, { action, values, ...more });
  }

  // Oldest first.
  items() {
    const items = keysFrom(this.#prefix).map((key) => ({ ...read(key), key, at: Number(key.split(".")[3]) }));
    return items.filter((item) => item.action);
  }

  decisions() {
    return this.items().filter(({ action }) => action === "decide");
  }

  next() {
    return this.items().find((item) => !this.#parked.has(item.key));
  }

  remove(item) {
    forget(item.key);
  }

  // Keep it for the next page load, and let the others pass. It then yields to any newer decision.
  park({ key }) {
    this.#parked.add(key);
    if (read(key)) write(key, { ...read(key), yields: true });
  }

  get fragile() {
    return isFragile(this.#prefix);
  }
}
