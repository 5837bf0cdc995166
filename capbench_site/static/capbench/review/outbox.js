// What the server has yet to confirm. It outlives a reload, a sign-out and a closed browser.
// Each item has a key of its own, so that two tabs never overwrite each other's.
export class Outbox {
  #prefix;
  #unstored = new Map(); // where the browser refuses storage
  #parked = new Set();
  #last = 0;

  constructor(user) {
    this.#prefix = `capbench.outbox.${user}.`;
  }

  add(action, values) {
    const newest = Number(this.#keys().at(-1)?.slice(this.#prefix.length).split(".")[0] ?? 0);
    this.#last = Math.max(Date.now(), this.#last + 1, newest + 1);
    const key = `${this.#prefix}${this.#last}.${newToken()}`;
    const text = JSON.stringify({ action, values });
    try {
      localStorage.setItem(key, text);
    } catch {
      this.#unstored.set(key, text);
    }
  }

  // Oldest first.
  items() {
    return this.#keys().flatMap((key) => {
      try {
        const { action, values } = JSON.parse(this.#unstored.get(key) ?? localStorage.getItem(key));
        return [{ key, action, values }];
      } catch {
        return [];
      }
    });
  }

  next() {
    return this.items().find((item) => !this.#parked.has(item.key));
  }

  remove(item) {
    if (!this.#unstored.delete(item.key)) localStorage.removeItem(item.key);
  }

  // Keep it for the next page load, and let the others pass.
  park(item) {
    this.#parked.add(item.key);
  }

  get fragile() {
    return this.#unstored.size > 0;
  }

  #keys() {
    let stored = [];
    try {
      stored = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    } catch {
      // Storage is off.
    }
    return [...stored, ...this.#unstored.keys()].sort();
  }
}

// Not randomUUID, which a page served over plain HTTP does not have.
export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
