// Talks to the server, one request at a time and in order, until the outbox is empty.
const LONGEST_PAUSE = 8000;
const MOST_SERVER_ERRORS = 5;

export class Courier {
  #busy = false;
  #load = false;
  #failures = 0;
  #serverErrors = 0;
  #timer;

  // `screen` gives common(item), and hears of arrived(element, item), refused(text, item), trouble(status).
  constructor({ base, query, outbox, screen }) {
    Object.assign(this, { base, query, outbox, screen });
    this.element = document.getElementById("arrivals");
    for (const name of ["htmx:responseError", "htmx:sendError"]) {
      this.element.addEventListener(name, (event) => event.preventDefault());
    }
  }

  // Also ask for cases and renew the leases, even with nothing to send.
  load() {
    this.#load = true;
    this.send();
  }

  async send() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    try {
      while ((this.outbox.next() || this.#load) && (await this.#sendOne()));
    } finally {
      this.#busy = false;
    }
  }

  async #sendOne() {
    const stored = this.outbox.next();
    const item = stored ?? { action: "load", values: {} };
    if (!stored) this.#load = false;
    const { status, responseText } = await this.#post(item);
    const arrived = status === 200 && this.element.querySelector("[data-lost]");
    if (arrived || status === 400) {
      if (stored) this.outbox.remove(stored);
      this.#failures = this.#serverErrors = 0;
      this.screen.trouble(null);
      if (arrived) this.screen.arrived(arrived, item);
      else this.screen.refused(responseText, item);
      return true;
    }
    if (stored && status === 500 && ++this.#serverErrors >= MOST_SERVER_ERRORS) {
      this.#serverErrors = 0;
      this.outbox.park(stored);
      this.screen.refused("The server failed. It is sent again when you reload.", item);
    }
    this.#load = true;
    this.screen.trouble(status);
    const pause = Math.min(LONGEST_PAUSE, 500 * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.send(), pause);
    return false;
  }

  async #post(item) {
    let xhr = { status: 0 };
    const keep = (event) => (xhr = event.detail.xhr);
    this.element.replaceChildren();
    this.element.addEventListener("htmx:beforeRequest", keep, { once: true });
    await htmx
      .ajax("POST", `${this.base}${item.action}/${this.query}`, {
        source: this.element,
        target: this.element,
        swap: "innerHTML settle:0ms",
        values: { ...item.values, ...this.screen.common(item) },
      })
      .catch(() => {}); // the status says what went wrong
    return xhr;
  }
}
