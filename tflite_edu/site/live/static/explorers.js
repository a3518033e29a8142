// Joins an explorer's controls to the Python in the worker.

import { connect } from "../explorer.js";
import { element } from "./book.js";
import { dismiss, notify } from "./notices.js";
import * as python from "./python.js";
import { DOMPurify } from "./runtime/vendor.js";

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

/** An element that shows an explorer's live HTML, and keeps it answering. */
export function explorer(html) {
  const holder = element("div");
  const show = connect(holder, async (changes) => {
    const { explorer: name, state } = holder.firstElementChild.dataset;
    const reply = await askUntilAnswered({ action: "explore", after: 0, name, state: JSON.parse(state), changes });
    if (reply.error) notify("explorer", `The explorer failed. ${reply.error}`, { problem: true });
    else dismiss("explorer");
    html = reply.html ?? html;
    return clean(html);
  });
  holder.addEventListener("input", python.load); // After a failed load, moving a control tries again.
  show(clean(html));
  const { explorer: name, state } = holder.firstElementChild.dataset;
  holder.dataset.firstState = `${name} ${state}`;
  return holder;
}
