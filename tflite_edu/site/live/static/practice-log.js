// The reader's answers to drills and predictions, as a progress file holds them: `{ answers, cards }`.
// This is the page's side of course/practice_log.py, and of the schedule in course/mastery.py.

import { tr } from "../words.js";

export const VERSION = 1;
const HOUR = 3_600_000;
const WAITS = [1, 3, 7, 21, 60].map((days) => (days * 24 - 4) * HOUR);
const REVIEWS_OF_A_PREDICTION = 2;

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const emptyLog = () => ({ answers: new Map(), cards: new Map() });

const isAnswer = ([time, right]) => /^(0|[1-9][0-9]{0,14})$/.test(time) && typeof right === "boolean";

/** Throws an error if the data is damaged. */
export function readLog(data) {
  if (data === undefined || data === null) return emptyLog();
  const valid =
    data.version === VERSION &&
    [data.answers, data.cards].every(isObject) &&
    Object.values(data.answers).every((each) => isObject(each) && Object.entries(each).every(isAnswer)) &&
    Object.values(data.cards).every((card) => Number.isInteger(card?.time));
  if (!valid) throw new Error(tr("its practice is not valid"));
  return { answers: new Map(Object.entries(data.answers)), cards: new Map(Object.entries(data.cards)) };
}

/** Undefined for an empty log, which a file leaves out. */
export function writeLog({ answers, cards }) {
  if (!answers.size && !cards.size) return undefined;
  return { version: VERSION, answers: Object.fromEntries(answers), cards: Object.fromEntries(cards) };
}

export function mergeLog(ours, theirs) {
  for (const [name, answers] of theirs.answers) {
    const merged = { ...ours.answers.get(name) };
    for (const [time, right] of Object.entries(answers)) merged[time] = right && (merged[time] ?? true);
    ours.answers.set(name, merged);
  }
  for (const [name, card] of theirs.cards) {
    if (card.time > (ours.cards.get(name)?.time ?? -Infinity)) ours.cards.set(name, card);
  }
}

export const countAnswers = ({ answers }) => [...answers.values()].reduce((sum, each) => sum + Object.keys(each).length, 0);

function dueTime(name, answers) {
  let [reviews, due] = [0, null];
  for (const time of Object.keys(answers).map(Number).sort((a, b) => a - b)) {
    if (!answers[time]) [reviews, due] = [0, time];
    else if (due === null || time >= due) due = time + WAITS[Math.min(reviews++, WAITS.length - 1)];
  }
  const isSettled = Object.values(answers).every(Boolean) || reviews >= REVIEWS_OF_A_PREDICTION;
  return name.includes("#") && isSettled ? null : due;
}

/** The names of the skills and the missed predictions that are due. */
export function due({ answers }, now = Date.now()) {
  return [...answers].filter(([name, each]) => (dueTime(name, each) ?? Infinity) <= now + 1000).map(([name]) => name);
}
