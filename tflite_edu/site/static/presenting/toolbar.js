// The bar at the foot of a presentation, and its menu of sections.

import { tr } from "../words.js";
import { sections, titleOf } from "./sections.js";

const MARKUP = `
<nav class="presenting-bar" aria-label="${tr("Presentation")}">
  <button data-command="previous" title="Page Up">${tr("Back")}</button>
  <button data-command="next" title="Page Down">${tr("Next")}</button>
  <button data-command="menu" aria-haspopup="dialog" title="${tr("Sections and keys (G)")}"><b></b> <span></span></button>
  <button data-command="smaller" aria-label="${tr("A−, smaller type")}" title="${tr("Smaller type (−)")}">A−</button>
  <button data-command="larger" aria-label="${tr("A+, larger type")}" title="${tr("Larger type (+)")}">A+</button>
  <button data-command="colours" title="D">${tr("Light or dark")}</button>
  <button data-command="fullScreen" title="F">${tr("Full screen")}</button>
  <button data-command="leave" title="Escape">${tr("Leave")}</button>
  <span class="visually-hidden" role="status"></span>
</nav>
<dialog class="presenting-menu" aria-labelledby="presenting-menu-title">
  <div>
    <header><h2 id="presenting-menu-title">${tr("Go to a section")}</h2><button class="presenting-close">${tr("Close")}</button></header>
    <ol></ol>
    <aside>
      <dl>
        <dt>Page Down, →</dt><dd>${tr("Scroll, reveal, or go on")}</dd>
        <dt>Page Up, ←</dt><dd>${tr("Go back")}</dd>
        <dt>R</dt><dd>${tr("Reveal")}</dd>
        <dt>G</dt><dd>${tr("This menu")}</dd>
        <dt>+, −</dt><dd>${tr("Size of the type")}</dd>
        <dt>B</dt><dd>${tr("Blank the screen")}</dd>
        <dt>Escape</dt><dd>${tr("Leave a cell, or leave the presentation")}</dd>
      </dl>
      <button data-command="holdAll">${tr("Hide all predictions again")}</button>
    </aside>
  </div>
</dialog>`;

document.body.insertAdjacentHTML("beforeend", MARKUP);
export const bar = document.querySelector(".presenting-bar");
export const menu = document.querySelector(".presenting-menu");
const control = (command) => bar.querySelector(`[data-command="${command}"]`);

const links = sections.map((section) => {
  const link = Object.assign(document.createElement("a"), { href: `#${section.id}`, textContent: titleOf(section) });
  menu.querySelector("ol").appendChild(document.createElement("li")).append(link);
  return link;
});

export function connect(run) {
  control("fullScreen").hidden = !document.fullscreenEnabled;
  // Before the click does its work, since closing a dialog moves the focus.
  menu.addEventListener("click", ({ target }) => (target === menu || target.closest("a, button")) && menu.close(), true);
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, PageDown: 1, ArrowUp: -1, PageUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    links[links.indexOf(event.target) + step]?.focus();
  });
  for (const button of [bar, menu].flatMap((each) => [...each.querySelectorAll("button")])) {
    button.classList.add("presenting-button");
    if (button.dataset.command) button.onclick = (event) => run(button.dataset.command, event);
  }
}

export function openMenu() {
  menu.showModal();
  menu.querySelector("[aria-current]").focus();
}

export const announce = (words) => (bar.querySelector('[role="status"]').textContent = words);

export function showPlace(section) {
  const position = sections.indexOf(section);
  control("menu").querySelector("b").textContent = `${position + 1} / ${sections.length}`;
  control("menu").querySelector("span").textContent = titleOf(section);
  bar.style.setProperty("--presenting-done", `${((position + 1) / sections.length) * 100}%`);
  links.forEach((link, at) => (link.ariaCurrent = at === position ? "step" : null));
  announce(tr("Section {} of {}: {}", position + 1, sections.length, titleOf(section)));
}

/** The forward button says what it will do, so that nothing is revealed by surprise. */
export function showSteps({ forward, canGoBack }) {
  control("next").textContent = tr(forward);
  control("next").dataset.step = forward;
  control("next").ariaDisabled = String(forward === "End");
  control("previous").ariaDisabled = String(!canGoBack);
}
