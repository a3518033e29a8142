// Draws what a cell says, in the markup that the build gives its own outputs.

import { element } from "./book.js";
import { explorer } from "./explorers.js";
import { DOMPurify } from "./runtime/vendor.js";

const CLASSES = { stdout: "stream", stderr: "stderr", result: "text_plain", error: "traceback" };
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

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

export function append(area, { kind, text, html }) {
  if (kind === "notice") {
    area.append(element("p", { className: "live-note" }, text));
  } else if (kind === "explorer") {
    area.append(element("div", { className: "output text_html" }, explorer(html)));
  } else if (kind === "html") {
    const fragment = DOMPurify.sanitize(html, { FORCE_BODY: true, RETURN_DOM_FRAGMENT: true });
    area.append(element("div", { className: "output text_html" }, fragment));
  } else {
    const continues = kind.startsWith("std") && area.lastElementChild?.classList.contains(CLASSES[kind]);
    write(continues ? area.lastElementChild : area.appendChild(textBlock(kind)), text);
  }
}
