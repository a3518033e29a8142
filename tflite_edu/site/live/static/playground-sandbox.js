// The playground runs strangers' code. This keeps it from the network, and its output from acting on the page.
// Saved work is in localStorage, which no worker can reach, and is never handed to this one.

import { tr } from "../words.js";
import { element } from "./book.js";
import { Interpreter } from "./python.js";
import { DOMPurify } from "./runtime/vendor.js";

const policy = (rules) => `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${rules}">`;
const loaded = (frame) => new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));

/** A static host sets no headers. But a worker that is made from a blob has the policy of the frame that made it. */
export async function sealedPython() {
  const srcdoc = policy("script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; worker-src 'self' blob:");
  const frame = element("iframe", { hidden: true, srcdoc });
  await loaded(document.body.appendChild(frame));
  const { Blob, URL: Addresses, Worker } = frame.contentWindow;
  const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url).href)};`;
  const script = Addresses.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return new Interpreter(() => new Worker(script, { type: "module" }), { exercises: [], sealed: true });
}

const REPORT = {
  ALLOWED_TAGS: ["b", "details", "div", "p", "path", "pre", "small", "span", "summary", "svg"],
  ALLOWED_ATTR: ["aria-hidden", "aria-label", "class", "d", "open", "preserveAspectRatio", "role", "style", "tabindex", "viewBox"],
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};

/** The code runs in the Python that draws the report, so it could have written any of it. */
export function drawReport(place, html) {
  const fragment = DOMPurify.sanitize(html, REPORT);
  for (const each of fragment.querySelectorAll("*")) {
    if (!/^width: \d+px$/.test(each.getAttribute("style"))) each.removeAttribute("style");
    if (each.getAttribute("role")?.startsWith("list") === false) each.removeAttribute("role");
    each.setAttribute("class", [...each.classList].filter((name) => name.startsWith("tfx-")).join(" "));
  }
  place.replaceChildren(fragment);
}

const PICTURE = {
  FORCE_BODY: true,
  FORBID_TAGS: ["a", "area", "audio", "button", "dialog", "form", "input", "select", "textarea", "video"],
  FORBID_ATTR: ["contenteditable"],
};
const THEME = ["--pst-color-background", "--pst-color-text-base"];

/** Pictures bring their own styles. In this frame those can fetch nothing, and cannot cover the page. */
export async function drawPictures(place, pictures) {
  if (!pictures.length) return place.replaceChildren();
  const frame = place.firstElementChild ?? place.appendChild(pictureFrame());
  await frame.ready;
  const blocks = pictures.map((html) => `<div>${DOMPurify.sanitize(html, PICTURE)}</div>`);
  if (frame.isConnected) frame.contentDocument.body.innerHTML = blocks.join("");
}

function pictureFrame() {
  const style = "body { margin: 0; overflow: auto hidden; color: var(--pst-color-text-base); font: 14px system-ui; }";
  const srcdoc = `<!doctype html>${policy("style-src 'unsafe-inline'; img-src data:")}<style>${style}</style>`;
  const frame = element("iframe", { title: tr("What the code displayed"), sandbox: "allow-same-origin", srcdoc });
  frame.ready = loaded(frame).then(() => {
    const { documentElement: inner, body } = frame.contentDocument;
    const outer = document.documentElement;
    inner.lang = outer.lang; // It decides the font of Chinese characters.
    const copyTheme = () => {
      inner.dataset.theme = outer.dataset.theme;
      inner.style.colorScheme = getComputedStyle(frame).colorScheme;
      for (const name of THEME) inner.style.setProperty(name, getComputedStyle(outer).getPropertyValue(name));
    };
    copyTheme();
    new MutationObserver(copyTheme).observe(outer, { attributeFilter: ["data-theme"] });
    new ResizeObserver(() => (frame.style.height = `${body.scrollHeight + 16}px`)).observe(body);
  });
  return frame;
}
