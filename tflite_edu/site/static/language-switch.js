// Lets the link to another language keep the reader's place. A section has the same id in every language.

import { sectionBeingRead, sections } from "./presenting/sections.js";

for (const link of document.querySelectorAll(".language-switch")) {
  // Before any kind of click, so that "Open in a new tab" has the place too.
  for (const kind of ["pointerdown", "focus", "click"]) {
    link.addEventListener(kind, () => {
      const section = sectionBeingRead();
      const isData = location.hash.startsWith("#code-"); // The playground keeps a shared program there.
      link.search = location.search;
      link.hash = isData ? location.hash : section && section !== sections[0] ? section.id : "";
    });
  }
}
