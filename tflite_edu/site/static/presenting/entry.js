// Gives a chapter its Present button, or starts the presentation that the address asks for.

import { tr } from "../words.js";
import { addressOf, sectionBeingRead } from "./sections.js";

if ("presenting" in document.documentElement.dataset) {
  import("./presentation.js");
} else {
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "presenting-button presenting-start",
    textContent: tr("Present"),
    title: tr("Show this chapter a section at a time, in large type"),
    onclick: () => location.assign(addressOf(sectionBeingRead(), { present: true })),
  });
  document.querySelector(".article-header-buttons")?.prepend(button);
}
