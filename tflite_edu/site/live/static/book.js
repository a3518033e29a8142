// What the build says about this page (see extension.py), and the small tools that every script uses.

export const book = JSON.parse(document.getElementById("live-book").textContent);
export const root = new URL("../../", import.meta.url);
export const pagesRoot = new URL(book.folder ?? "", root); // Of this language's pages.

/** A new element. Strings among `children` become text, never markup. */
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function button(label, onclick, className = "") {
  return element("button", { type: "button", className: `live-button ${className}`, onclick }, label);
}
