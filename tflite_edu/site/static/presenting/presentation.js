// Shows a chapter a section at a time. The other sections are only hidden, so their cells still run.

import { N_, tr } from "../words.js";
import * as display from "./display.js";
import * as keys from "./keys.js";
import { holdPredictions } from "./predictions.js";
import * as scrolling from "./scrolling.js";
import { addressOf, addressed, article, headingOf, sectionOf, sections } from "./sections.js";
import * as toolbar from "./toolbar.js";

const page = document.documentElement;
const predictions = holdPredictions(layOut);
let current;

const neighbour = (step) => sections[sections.indexOf(current) + step];
const waiting = () => predictions.find(({ held, place }) => held && place.closest("section") === current);

/** The name is in English, for the code and the styles. The toolbar translates what it shows. */
function forwardStep() {
  if (scrolling.hasMoreBelow(current)) return N_("More");
  if (waiting()) return N_("Reveal");
  return neighbour(1) ? N_("Next") : N_("End");
}

function showSteps() {
  toolbar.showSteps({ forward: forwardStep(), canGoBack: scrolling.hasMoreAbove() || Boolean(neighbour(-1)) });
}

function layOut() {
  waiting()?.fit();
  showSteps();
}

/** Take the keyboard from a cell or a control. A button of the bar keeps it, to be pressed again. */
function takeFocus() {
  if (toolbar.bar.contains(document.activeElement)) return;
  const heading = headingOf(current);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

/** The keyboard can scroll only what it can focus, and large type makes more things scroll. */
function markScrollers() {
  for (const box of current.querySelectorAll(".tfx-slices, .tfx-scroll, .math, pre, .pst-scrollable-table-container")) {
    if (box.scrollWidth > box.clientWidth && !box.querySelector("[tabindex]")) box.tabIndex = 0;
  }
}

function show(section) {
  current?.classList.remove("presenting-current");
  current = section;
  current.classList.add("presenting-current");
  article.classList.toggle("presenting-last", !neighbour(1));
  history.replaceState(null, "", addressOf(current, { present: true }));
  toolbar.showPlace(current);
  waiting()?.fit();
  scrolling.toTop();
  markScrollers();
  takeFocus();
}

/** Also for a link within the chapter, such as the one to a cell above that raised an error. */
function followAddress() {
  const target = addressed();
  show(sectionOf(target) ?? current ?? sections[0]);
  if (target?.offsetHeight && !target.matches("section") && current.contains(target)) scrolling.bringIntoView(target);
  showSteps();
}

/** Keep the block that is at the top of the window there, while the type changes size. */
function keepingPlace(change) {
  const block = scrolling.hasMoreAbove() && [...current.children].find((each) => each.getBoundingClientRect().bottom > 0);
  const before = block && block.getBoundingClientRect();
  change();
  waiting()?.fit();
  if (!block) return;
  const after = block.getBoundingClientRect();
  scrollBy({ top: after.top - before.top * (after.height / before.height), behavior: "instant" });
}

function reveal() {
  if (!waiting()) return;
  waiting().reveal();
  toolbar.announce(tr("The result is shown."));
}

const commands = {
  next({ repeat }) {
    const step = forwardStep();
    if (step === "More") scrolling.down(current);
    else if (step === "Next") show(neighbour(1));
    else if (!repeat) reveal(); // A key that is held down stops at a prediction.
    takeFocus();
  },
  previous() {
    if (scrolling.hasMoreAbove()) {
      scrolling.up();
    } else if (neighbour(-1)) {
      show(neighbour(-1));
      scrolling.toEnd();
    }
    takeFocus();
  },
  first: () => show(sections[0]),
  last: () => show(sections.at(-1)),
  reveal: ({ repeat }) => repeat || reveal(),
  holdAll: () => predictions.forEach((each) => each.hold()),
  release: takeFocus,
  menu: toolbar.openMenu,
  larger: () => keepingPlace(() => display.changeSize(1)),
  smaller: () => keepingPlace(() => display.changeSize(-1)),
  colours: display.switchColours,
  fullScreen: display.switchFullScreen,
  blank: () => page.classList.add("presenting-blank"),
  leave: ({ repeat }) => repeat || location.assign(addressOf(current, { present: false })),
};

function run(command, event) {
  if (page.classList.contains("presenting-blank")) return page.classList.remove("presenting-blank");
  commands[command](event);
  showSteps();
}

history.scrollRestoration = "manual";
display.fitType();
toolbar.connect(run);
keys.listen(run);
followAddress();
addEventListener("hashchange", followAddress);
addEventListener("scroll", showSteps);
addEventListener("resize", () => (display.fitType(), layOut()));
addEventListener("click", () => page.classList.remove("presenting-blank"));
new ResizeObserver(() => (markScrollers(), showSteps())).observe(article);

// Importing the live page's script again only waits until its cells are there.
const live = document.querySelector('script[src*="live/chapter.js"]');
if (live) import(live.src).then(() => import("./own-work.js")).then(layOut);
