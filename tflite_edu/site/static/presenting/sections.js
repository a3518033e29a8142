// A chapter's sections, and their addresses.

import { tr } from "../words.js";

export const article = document.querySelector("article.bd-article");
export const headingOf = (section) => section.querySelector(":scope > :is(h1, h2, h3, h4, h5, h6)");

/** A heading with nothing before its first subsection, such as "Exercises", is shown with its subsections. */
function isShownAlone(section) {
  const hasText = section.querySelector(":scope > :not(section, h2, h3, h4, h5, h6, span:empty)");
  return Boolean(hasText) || !section.querySelector("section");
}

export const sections = [...document.querySelectorAll("article.bd-article section[id]:not(.live-stranded)")].filter(isShownAlone);

/** A subsection's title follows that of its section, as in "Exercises: A range for each row". */
export function titleOf(section) {
  const copy = headingOf(section).cloneNode(true);
  for (const extra of copy.querySelectorAll(".headerlink, .section-number, .live-solved")) extra.remove();
  const title = copy.textContent.trim();
  if (!section.matches("section section section")) return title;
  return tr("{}: {}", titleOf(section.parentElement.closest("section")), title);
}

/** The element that the address names, if there is one. */
export function addressed() {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null; // A % that starts no character.
  }
}

/** The section that shows an element. Undefined if none does. */
export function sectionOf(element) {
  const around = element?.closest("section");
  return around ? sections.find((each) => around.contains(each)) : undefined;
}

export function sectionBeingRead() {
  const top = (section) => section.getBoundingClientRect().top;
  // The last sections cannot be scrolled to the top of the window.
  const named = sectionOf(addressed());
  if (scrollY > 0 && named && top(named) >= 0 && top(named) < innerHeight) return named;
  return (scrollY > 0 && sections.findLast((each) => top(each) < innerHeight / 4)) || sections[0];
}

export function addressOf(section, { present }) {
  const address = new URL(location);
  address.search = present ? "present" : "";
  address.hash = section.id;
  return address;
}
