// Talks to the server, one request at a time and in order, until the outbox is empty.
const LONGEST_PAUSE = 8000;
const MOST_SERVER_ERRORS = 5;
const TIMEOUT = 30_000;
const AT_ONCE = 200; // what is sent this soon has not waited

export class Courier {
  #busy = false;
  #load = false;
  #failures = 0;
  #serverErrors = 0;
  #timer;

  // The review screen sets these: what goes with every request, and who hears of the replies.
  query = "";
  common = () => ({});
  arrived = () => {};
  refused = () => {};

  constructor({ base, user, outbox, notices }) {
    Object.assign(this, { base, user, outbox, notices });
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
    const { status, text, plain } = await this.#post(item);
    // A proxy's sign-in page comes with status 200 too.
    const arrived = status === 200 && text.includes("data-lost=");
    if (arrived || status === 400 || (status === 404 && plain)) {
      if (stored) this.outbox.remove(stored);
      this.#failures = this.#serverErrors = 0;
      this.notices.trouble(null);
      if (arrived) this.arrived(text, item);
      else this.#refuse(text, item);
      return true;
    }
    if (stored && status === 500 && ++this.#serverErrors >= MOST_SERVER_ERRORS) {
      this.#serverErrors = 0;
      if (stored.action === "decide") this.outbox.park(stored);
      else if (stored.action !== "undo") this.#drop(stored);
    }
    this.#load = true;
    this.notices.trouble(status);
    const pause = Math.min(LONGEST_PAUSE, 500 * 2 ** this.#failures++);
    this.#timer = setTimeout(() => this.send(), pause);
    return false;
  }

  #drop(item) {
    this.outbox.remove(item);
    this.#refuse("The server failed.", item);
  }

  #refuse(reason, item) {
    this.notices.refusal(reason, item);
    this.refused(item);
  }

  async #post(item) {
    const waited = Date.now() - item.at;
    const age = item.yields && waited > AT_ONCE ? { waited: waited / 1000 } : {};
    const body = new URLSearchParams();
    for (const [name, value] of Object.entries({ ...item.values, ...age, by: this.user, ...this.common(item) })) {
      for (const one of [value].flat()) body.append(name, one);
    }
    const headers = { "HX-Request": "true", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] };
    try {
      const signal = AbortSignal.timeout(TIMEOUT);
      const reply = await fetch(`${this.base}${item.action}/${item.query ?? this.query}`, { method: "POST", headers, body, signal });
      const plain = reply.headers.get("Content-Type")?.startsWith("text/plain"); // ours, not a proxy's
      return { status: reply.status, text: await reply.text(), plain };
    } catch {
      return { status: 0 };
    }
  }
}
