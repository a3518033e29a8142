// Joins an explorer's controls to the Python in the worker.

import { connect } from "../explorer.js";
import { element } from "./book.js";
import * as python from "./python.js";
import { DOMPurify } from "./runtime/vendor.js";

// A control may have any name, such as "target", and the drawing has SVG.
const clean = (html) => DOMPurify.sanitize(html, { SANITIZE_DOM: false });

/** An element that shows an explorer's live HTML, and keeps it answering. */
export function explorer(html) {
  const holder = element("div");
  const show = connect(holder, async (changes) => {
    const { explorer: name, state } = holder.firstElementChild.dataset;
    for (;;) {
      try {
        return clean((await python.ask({ action: "explore", name, state: JSON.parse(state), changes })).html);
      } catch (error) {
        if (error instanceof python.Stopped) continue;
        await new Promise((resolve) => python.events.addEventListener("ready", resolve, { once: true }));
      }
    }
  });
  holder.addEventListener("input", python.load); // After a failed load, moving a control tries again.
  show(clean(html));
  return holder;
}
