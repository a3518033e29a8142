// The route that the reader has chosen. It is a setting of this browser, and is no part of an export.

import { tr } from "../words.js";
import { book, element, root } from "./book.js";

const KEY = `tflite-edu-route:${root.pathname}`;
const ALL = "all";
const listeners = [];

function stored() {
  const name = localStorage.getItem(KEY);
  return name === ALL || book.routes.some((route) => route.name === name) ? name : book.routes[0]?.name;
}

let chosen = stored();

/** A page that is on no route, such as the glossary, serves them all. */
export function isOnRoute(page) {
  const names = book.routes.filter((route) => route.chapters.includes(page)).map((route) => route.name);
  return chosen === ALL || !names.length || names.includes(chosen);
}

/** Call `listener` now, and after each change of route. */
export function watchRoute(listener) {
  listeners.push(listener);
  listener();
}

export function routeChooser() {
  const options = [...book.routes, { name: ALL, title: tr("All chapters") }];
  const select = element("select", {}, ...options.map(({ name, title }) => new Option(title, name, false, name === chosen)));
  select.onchange = () => {
    chosen = select.value;
    for (const listener of listeners) listener();
    try {
      localStorage.setItem(KEY, chosen);
    } catch {
      // Storage is full, so the choice lasts as long as the page.
    }
  };
  return element("label", { className: "live-route", hidden: !book.routes.length }, tr("Route"), select);
}
