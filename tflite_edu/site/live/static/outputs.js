// Draws what a cell says, in the markup that the build gives its own outputs.

import { element } from "./book.js";
import { explorer } from "./explorers.js";
import { DOMPurify } from "./runtime/vendor.js";

const CLASSES = { stdout: "stream", stderr: "stderr", result: "text_plain", error: "traceback" };
const COLOUR_CODES = /\x1b\[[\d;]*m/g;
const DRAWN_TABLE = /^(┏[^┘]*┘\n?)/m; // As `model.summary()` prints. Wrapping its lines would garble it.

function textBlock(kind) {
  const block = element("div", { className: `output ${CLASSES[kind]}` });
  block.append(element("div", { className: "highlight" }, element("pre", { tabIndex: 0 })));
  return block;
}

function write(block, text) {
  const pre = block.querySelector("pre");
  text = text.replace(COLOUR_CODES, "").replaceAll("\r\n", "\n");
  if (!text.includes("\r") && !pre.lastChild?.data.endsWith("\r")) return pre.append(text);
  pre.textContent = (pre.textContent + text).replace(/[^\r\n]*\r(?!$)/g, ""); // A progress line redraws itself.
}

function appendText(area, kind, text) {
  const isTable = DRAWN_TABLE.test(text);
  const continues = !isTable && kind.startsWith("std") && area.lastElementChild?.matches(`.${CLASSES[kind]}:not(.unwrapped)`);
  const block = continues ? area.lastElementChild : area.appendChild(textBlock(kind));
  block.classList.toggle("unwrapped", isTable);
  write(block, text);
}

/** HTML with a `place` replaces the earlier HTML with that place, as a growing curve does. */
function appendHtml(area, html, place) {
  const fragment = DOMPurify.sanitize(html, { FORCE_BODY: true, RETURN_DOM_FRAGMENT: true });
  const earlier = place && [...area.children].find((each) => each.dataset.place === place);
  const block = earlier || area.appendChild(element("div", { className: "output text_html" }));
  if (place) block.dataset.place = place;
  block.replaceChildren(fragment);
}

/** `explorers` are earlier ones. One that began as the new one does is shown instead, as the reader left it. */
export function append(area, { kind, text, html, place }, explorers = []) {
  if (kind === "notice") {
    area.append(element("p", { className: "live-note" }, text));
  } else if (kind === "explorer") {
    const fresh = explorer(html);
    const same = explorers.find((each) => each.dataset.firstState === fresh.dataset.firstState && !area.contains(each));
    area.append(element("div", { className: "output text_html" }, same ?? fresh));
  } else if (kind === "html") {
    appendHtml(area, html, place);
  } else {
    for (const part of text.split(DRAWN_TABLE).filter(Boolean)) appendText(area, kind, part);
  }
}
