// On every page: decisions that wait in this browser are mentioned, and sent.
import { Courier } from "./courier.js";
import { Outbox } from "./outbox.js";
import { forget, read, write } from "./storage.js";

const TROUBLE = {
  401: "Your sign-in has ended.",
  403: "The server refused: you may need to sign in again, or your role has changed.",
};
const FAILURES = { decide: "A decision was not saved.", undo: "A decision was not undone." };

const byId = (id) => document.getElementById(id);
export const { base, user } = byId("outbox").dataset;
export const outbox = new Outbox(user);
const refusals = `capbench.refusals.${user}`; // kept until dismissed, since a page may close first
const onScreen = Boolean(byId("bench"));

function kept() {
  const count = outbox.decisions().length;
  const undos = outbox.items().filter(({ action }) => action === "undo").length;
  if (!count) return undos ? "An undo is kept in this browser" : "";
  return `${count === 1 ? "1 decision is" : `${count} decisions are`} kept in this browser`;
}

function tell(text, signIn = false) {
  const notice = byId("connection");
  notice.hidden = !text;
  if (notice.firstElementChild.textContent !== text) notice.firstElementChild.textContent = text;
  notice.lastElementChild.hidden = !signIn;
}

// With null, the server has answered.
function trouble(status) {
  if (status === null) {
    const stuck = !outbox.next() && kept();
    return tell(stuck ? `The server failed to save. ${stuck}, and will be sent from the next page that you open.` : "");
  }
  const cause = TROUBLE[status] ?? (status === 500 ? "The server failed. Trying again…" : "The server cannot be reached. Trying again…");
  tell(`${cause} ${kept() && `${kept()}, and will be sent.`}`, status in TROUBLE);
}

function refusal(reason, { action, values, task }) {
  const written = [values.note && `Your note was: ${values.note}`, values.better_answer && `You wrote: ${values.better_answer}`];
  const text = [task && `${task}:`, FAILURES[action], reason, ...written].filter(Boolean).join(" ");
  if (action in FAILURES) write(refusals, [...(read(refusals) ?? []), text]);
  showRefusals(action in FAILURES ? [] : [text]);
}

function showRefusals(passing = []) {
  const texts = [...(read(refusals) ?? []), ...passing];
  byId("refusal").firstElementChild.textContent = texts.join("\n");
  byId("refusal").hidden = !texts.length;
}

export const courier = new Courier({ base, user, outbox, notices: { trouble, refusal } });

byId("refusal").lastElementChild.addEventListener("click", () => {
  forget(refusals);
  showRefusals();
});
showRefusals();

if (!user) {
  tell(kept() && `${kept()}, and will be sent when whoever decided signs in.`);
} else if (!onScreen && outbox.next()) {
  let sent = 0;
  tell(kept() && `${kept()}. Sending…`);
  courier.arrived = (_, { action }) => {
    sent += action === "decide";
    if (!sent || outbox.items().length) return;
    tell(`${sent === 1 ? "1 decision that waited in this browser is" : `${sent} decisions that waited in this browser are`} now saved. Reload to count ${sent === 1 ? "it" : "them"} in this page.`);
  };
  addEventListener("online", () => courier.send());
  courier.send();
}
