// Moves through a section that is taller than the window.

const SLACK = 12; // Pixels. A press that moved less would seem to do nothing.
const MARGIN = 12;
const MOST_OF_A_WINDOW = 0.85;

const box = (element) => element.getBoundingClientRect();
const room = () => box(document.querySelector(".presenting-bar")).top;
const move = (top) => scrollBy({ top, behavior: "instant" });
const firstCutOff = (section, slack = 0) => [...section.children].find((each) => each.offsetHeight && box(each).bottom > room() + slack);
const isAtEnd = () => scrollY + innerHeight >= document.documentElement.scrollHeight - 1;

export const hasMoreBelow = (section) => Boolean(firstCutOff(section, SLACK)) && !isAtEnd();
export const hasMoreAbove = () => scrollY > SLACK;
export const toTop = () => move(-scrollY);
export const toEnd = () => move(document.documentElement.scrollHeight);
export const up = () => move(-room() * MOST_OF_A_WINDOW);

/** Bring the first block that is cut off to the top, so that a cell or a picture is seen whole if it fits. */
export function down(section) {
  const block = firstCutOff(section);
  const question = block.previousElementSibling;
  if (question?.matches(".predict") && box(question).top > room() / 4) return move(box(question).top - MARGIN);
  // An explorer's controls are of use only together with its picture, so it gets the whole window.
  const explorer = block.querySelector("[data-explorer]");
  if (explorer && box(explorer).top > MARGIN + SLACK && box(explorer).top < room()) return move(box(explorer).top - MARGIN);
  const { top, height } = box(block);
  const startsHere = top > room() / 3 || (top > MARGIN + SLACK && height < room());
  move(startsHere ? Math.min(top, room()) - MARGIN : room() * MOST_OF_A_WINDOW);
}

/** The part of the height from `first` to `last` that the window can show. Over 1 if there is room to spare. */
export const partThatFits = (first, last) => (room() - 3 * MARGIN - SLACK) / (box(last).bottom - box(first).top);

/** Scroll as little as will show all from `first` to `last`. If they do not fit, `first` is at the top. */
export function bringIntoView(first, last = first) {
  const overflow = Math.max(box(last).bottom + MARGIN - room(), 0);
  move(Math.min(overflow, box(first).top - MARGIN));
}
