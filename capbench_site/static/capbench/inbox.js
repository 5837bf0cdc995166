// The curator's inbox. Cards are fetched ahead and writes queue up behind, so no key waits.
(() => {
  const $ = (selector, within = document) => within.querySelector(selector);
  const inbox = $("#inbox"), list = $("#rows"), stage = $("#stage");
  const FIRST = 3, BATCH = 12;
  const cards = new Map(); // a proposal's id -> its card, with the effect worked out
  const undoable = []; // each entry: the ids that one key moved
  let current = null;
  let writes = Promise.resolve();
  let pending = 0;
  let epoch = 0; // rises with each write, so that a card fetched before it is not trusted

  const rows = () => [...list.children].filter((row) => !row.hidden);
  const rowOf = (id) => $(`[data-id="${id}"]`, list);
  const ticked = () => rows().filter((row) => $("input", row).checked);
  const editor = () => $("form.editor", stage);
  const editing = () => editor() && !editor().hidden;
  const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
  const say = (text) => { $("#said").textContent = text; };
  const complain = (text) => Object.assign($("#trouble"), { textContent: text, hidden: !text });

  async function ask(url, body) {
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] || "";
    const headers = { "HX-Request": "true", "X-CSRFToken": token };
    const reply = await fetch(url, { method: body ? "POST" : "GET", body, headers }).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    if (reply.ok) return reply;
    const plain = (reply.headers.get("Content-Type") || "").startsWith("text/plain");
    throw new Error(plain ? await reply.text() : `That did not work (error ${reply.status}).`);
  }

  // Cards

  function keep(card) {
    const row = rowOf(card.dataset.id);
    if (!row) return;
    cards.set(card.dataset.id, card);
    $(".marks", row).replaceChildren(...$(".marks", card).cloneNode(true).children);
    row.dataset.stamp = card.dataset.stamp;
    $(".what", row).textContent = card.dataset.title;
    $(".gist", row).textContent = card.dataset.gist;
    if (row === current) stage.replaceChildren(card);
  }

  let fetching = false;
  async function fetchCards() {
    if (fetching) return;
    fetching = true;
    try {
      for (;;) {
        await writes;
        const all = rows(), at = Math.max(all.indexOf(current), 0), began = epoch;
        const wanted = [...all.slice(at), ...all.slice(0, at)].filter((row) => !cards.has(row.dataset.id));
        if (!wanted.length) break;
        const some = wanted.slice(0, wanted[0] === current ? FIRST : BATCH);
        const query = new URLSearchParams(some.map((row) => ["id", row.dataset.id]));
        const page = parsed(await (await ask(`${inbox.dataset.cards}?${query}`)).text());
        for (const row of some) {
          const card = $(`article[data-id="${row.dataset.id}"]`, page);
          if (!card) drop([row]); // its decision was taken back
          else if (Number(row.dataset.changed || 0) <= began) keep(card);
        }
      }
    } catch (error) {
      complain(error.message);
    }
    fetching = false;
  }

  // What the draft does to a task changes the effect of its other proposals.
  function forgetCardsBeside(moved) {
    epoch += 1;
    const tasks = new Set(moved.map((row) => row.dataset.task).filter(Boolean));
    for (const row of list.children) {
      if (!tasks.has(row.dataset.task) || (row === current && editing())) continue;
      row.dataset.changed = epoch;
      cards.delete(row.dataset.id);
    }
  }

  // The list

  function show(row) {
    const focused = stage.contains(document.activeElement) || list.contains(document.activeElement);
    current?.classList.remove("current");
    current?.removeAttribute("aria-current");
    current = row || null;
    $("#board").hidden = !current;
    $("#none").hidden = Boolean(current) || pending > 0;
    count();
    if (!current) return;
    current.classList.add("current");
    current.setAttribute("aria-current", "true");
    const top = current.offsetTop, bottom = top + current.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom));
    const waiting = Object.assign(document.createElement("p"), { className: "muted", textContent: "Working out its effect…" });
    stage.replaceChildren(cards.get(current.dataset.id) || waiting);
    if (focused) stage.focus({ preventScroll: true });
    fetchCards();
  }

  function move(step) {
    const all = rows();
    show(all[all.indexOf(current) + step] || current);
  }

  function drop(gone) {
    const all = rows(), at = all.indexOf(current);
    for (const row of gone) {
      row.hidden = true;
      $("input", row).checked = false;
    }
    show([...all.slice(at), ...all.slice(0, at).reverse()].find((row) => !row.hidden));
  }

  function count() {
    const chosen = ticked().length, all = rows().length;
    $("#ticked").textContent = chosen ? `${chosen} selected` : "Select all";
    Object.assign($("#tick-all"), { checked: chosen > 0 && chosen === all, indeterminate: chosen > 0 && chosen < all, disabled: !all });
    for (const button of inbox.querySelectorAll(".inbox-bar button")) {
      button.disabled = button.dataset.do === "undo" ? !undoable.length : !all;
    }
  }

  function tickAll(on) {
    for (const row of rows()) $("input", row).checked = on;
    count();
  }

  async function topUp(total) {
    $("#pages")?.remove();
    if (pending > 1 || rows().length > 5 || total <= rows().length) return;
    const query = new URL(inbox.dataset.settle, location).search;
    const page = parsed(await (await ask(location.pathname + query)).text());
    for (const row of [...$("#rows", page).children]) {
      if (!rowOf(row.dataset.id) && rows().length < 50) list.append(row);
    }
  }

  // Writes

  function write(work) {
    pending += 1;
    inbox.setAttribute("aria-busy", "true");
    complain("");
    writes = writes.then(work).catch((error) => complain(error.message)).then(() => {
      pending -= 1;
      if (pending) return;
      inbox.removeAttribute("aria-busy");
      if (current && cards.has(current.dataset.id)) count(), fetchCards();
      else show(current || rows()[0]);
    });
  }

  async function post(action, ids, stamps = "") {
    const body = new URLSearchParams([["action", action], ["stamps", stamps], ...ids.map((id) => ["id", id])]);
    const reply = await (await ask(inbox.dataset.settle, body)).json();
    const note = $("#standing input[name=note]")?.value || "";
    $("#standing").replaceChildren(...parsed(reply.standing).body.children);
    Object.assign($("#standing input[name=note]") || {}, { value: note });
    return reply;
  }

  function bringBack(back) {
    for (const row of back) row.hidden = false;
    if (back.length) show(back[0]);
  }

  function settle(action, done) {
    if (!current || !$(`.inbox-bar [data-do=${action}]`)) return;
    const chosen = ticked().length ? ticked() : [current];
    const unseen = chosen.length > 1 || chosen[0] !== current;
    if (action === "approve" && !unseen && (editing() || !cards.has(current.dataset.id))) {
      return say("See its effect first.");
    }
    write(async () => {
      const ids = chosen.map((row) => row.dataset.id);
      const stamps = chosen.map((row) => row.dataset.stamp).join(" ");
      const reply = await post(action === "approve" && unseen ? "approve_safe" : action, ids, stamps).catch((error) => {
        bringBack(chosen);
        throw error;
      });
      if (reply.moved.length && action !== "reopen") undoable.push(reply.moved);
      const held = reply.held.length, lost = ids.length - held - reply.moved.length;
      say([
        `${done} ${reply.moved.length}.`,
        held ? `${held} held back: look at each, then approve it by itself.` : "",
        lost ? `${lost} had been settled already.` : "",
      ].join(" "));
      bringBack(chosen.filter((row) => reply.held.includes(Number(row.dataset.id))));
      await topUp(reply.total);
    });
    if (action !== "reject") forgetCardsBeside(chosen);
    drop(chosen);
  }

  function undo() {
    write(async () => {
      const ids = undoable.pop();
      if (!ids) return say("Nothing to undo.");
      await post("reopen", ids);
      const back = ids.map(rowOf);
      forgetCardsBeside(back);
      bringBack(back);
      say(`Reopened ${ids.length}.`);
    });
  }

  // The editor

  function showFields(form) {
    for (const label of form.querySelectorAll("[data-for]")) {
      label.hidden = !label.dataset.for.split(" ").includes(form.elements.kind.value);
    }
  }

  function edit(kind) {
    const form = editor();
    if (!form || (kind && !$(`option[value=${kind}]`, form))) return;
    if (kind) form.elements.kind.value = kind;
    form.hidden = false;
    showFields(form);
    const field = $("[data-for]:not([hidden]) :is(input, select, textarea)", form) || form.elements.kind;
    field.focus();
    if (field.tagName === "INPUT") field.select();
  }

  function cancel() {
    if (!editing()) return tickAll(false);
    editor().reset();
    editor().hidden = true;
    stage.focus({ preventScroll: true });
  }

  stage.addEventListener("change", (event) => event.target.name === "kind" && showFields(event.target.form));
  stage.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target, body = new URLSearchParams(new FormData(form, event.submitter));
    write(async () => {
      try {
        keep($("article", parsed(await (await ask(form.action, body)).text())));
        stage.focus({ preventScroll: true });
        say("Edited. Its effect is up to date.");
      } catch (error) {
        $(".errorlist", form).textContent = error.message;
      }
    });
  });

  // Keys and clicks

  const actions = {
    approve: () => settle("approve", "Approved"),
    reject: () => settle("reject", "Rejected"),
    reopen: () => settle("reopen", "Reopened"),
    edit: () => edit(),
    undo,
    cancel,
    help: () => $("#help").showModal(),
  };
  const keys = {
    j: () => move(1), k: () => move(-1),
    a: actions.approve, r: actions.reject, o: actions.reopen, e: actions.edit, z: undo, "?": actions.help,
    1: () => edit("correct_key"), 2: () => edit("exclude"), 3: () => edit("replace_task"),
    x: () => current && $("input", current).click(),
    "*": () => tickAll(!$("#tick-all").checked),
    p: () => writes.then(() => $("#standing form.draft")?.requestSubmit()),
  };

  document.addEventListener("keydown", (event) => {
    if ($("#help").open || event.isComposing) return;
    if (event.key === "Escape") return cancel();
    const form = event.target.closest("form.editor"), held = event.ctrlKey || event.metaKey;
    if (form && event.key === "Enter" && (held || event.target.tagName === "SELECT")) {
      event.preventDefault();
      return form.requestSubmit();
    }
    if (form || held || event.altKey || event.target.matches("input:not([type=checkbox]), select, textarea")) return;
    if (!keys[event.key] || (event.repeat && !"jk".includes(event.key))) return;
    event.preventDefault();
    keys[event.key]();
  });

  inbox.addEventListener("click", (event) => {
    const button = event.target.closest("[data-do], [data-turn]"), link = event.target.closest("#rows a");
    if (button) button.dataset.turn ? edit(button.dataset.turn) : actions[button.dataset.do]();
    if (link && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      show(link.closest("li"));
    }
  });
  list.addEventListener("change", count);
  $("#tick-all").addEventListener("change", (event) => tickAll(event.target.checked));
  window.addEventListener("beforeunload", (event) => pending && event.preventDefault());

  show(rows()[0]);
})();
