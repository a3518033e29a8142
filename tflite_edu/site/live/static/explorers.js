// Joins the controls of an explorer, a prediction or a drill to the Python in the worker.

import { connect } from "../explorer.js";
import { tr } from "../words.js";
import { element } from "./book.js";
import { dismiss, notify } from "./notices.js";
import { readLog } from "./practice-log.js";
import * as python from "./python.js";
import { DOMPurify } from "./runtime/vendor.js";
import * as storage from "./storage.js";

// SANITIZE_DOM would strip a control of a name such as "target".
const clean = (html) => DOMPurify.sanitize(html, { SANITIZE_DOM: false });

async function askUntilAnswered(message) {
  for (;;) {
    try {
      return await python.ask(message);
    } catch (error) {
      if (error instanceof python.Stopped) continue;
      await new Promise((resolve) => python.events.addEventListener("ready", resolve, { once: true }));
    }
  }
}

async function respond({ explorer: name, practice, state }, changes) {
  const message = { after: 0, state: JSON.parse(state), changes };
  if (name) return askUntilAnswered({ action: "explore", name, ...message });
  const reply = await askUntilAnswered({ action: "practise", name: practice, progress: storage.forPython(), ...message });
  if (reply.practice) storage.update({ practice: readLog(reply.practice) });
  return reply;
}

/** The build knows nothing of the reader's progress, so a box takes it in once Python is there. */
function openWhenReady(holder) {
  const { practice, state } = holder.firstElementChild.dataset;
  if (practice === "prediction" && !storage.read().practice.cards.has(JSON.parse(state).card.name)) return;
  const open = () => holder.isConnected && holder.dispatchEvent(new Event("practice-open"));
  if (python.isReady()) queueMicrotask(open);
  else python.events.addEventListener("ready", open, { once: true });
}

/** An element that shows an explorer's live HTML, and keeps it answering. */
export function explorer(html) {
  const holder = element("div");
  const show = connect(holder, async (changes) => {
    const box = holder.firstElementChild.dataset;
    const reply = await respond(box, changes);
    if (reply.error) notify("explorer", box.practice ? tr("The question failed. {}", reply.error) : tr("The explorer failed. {}", reply.error), { problem: true });
    else dismiss("explorer");
    html = reply.html ?? html;
    return clean(html);
  });
  // After a failed load, using a control tries again.
  for (const type of ["input", "submit"]) holder.addEventListener(type, python.load);
  holder.addEventListener("click", ({ target }) => target.closest("[data-changes]") && python.load());
  show(clean(html));
  const { explorer: name, practice, state } = holder.firstElementChild.dataset;
  holder.dataset.firstState = `${name ?? practice} ${state}`;
  if (practice) openWhenReady(holder);
  return holder;
}
