// Messages at the foot of the window. There is at most one on each topic.

import { tr } from "../words.js";
import { button, element } from "./book.js";

const tray = document.body.appendChild(element("div", { className: "live-notices", role: "status" }));
const shown = new Map();

export function dismiss(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export function notify(topic, text, { problem = false, extras = [] } = {}) {
  dismiss(topic);
  const notice = element("div", { className: "live-notice" }, element("span", {}, text), ...extras);
  notice.classList.toggle("live-problem", problem);
  notice.append(button(tr("Close"), () => dismiss(topic)));
  shown.set(topic, tray.appendChild(notice));
}
