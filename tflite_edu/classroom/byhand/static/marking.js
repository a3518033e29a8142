// What the keys and the buttons do.

import { byId, draw, element, valueOf, withCode } from "./drawing.js";
import { call, current, load, markOf, needsWork, saveItem, saveMark, state } from "./state.js";

let queue = Promise.resolve();
let waiting = 0;
let moves = 0;
let failures = 0;

// Keys may come faster than they are saved, so each action waits for the one before it.
// After a failure the waiting ones are dropped: they were meant for what would have been shown.
function queued(action) {
  return (...values) => {
    const failuresBefore = failures;
    document.body.ariaBusy = String(++waiting > 0);
    queue = queue
      .then(() => failures === failuresBefore && action(...values))
      .then(() => failures === failuresBefore && show(), fail)
      .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
  };
}

function show() {
  if (!byId("answer")) return;
  byId("problem").hidden = true;
  draw(actions);
  state.key = current()?.key;
  history.replaceState(null, "", `#${state.view.question.id}/${state.key ?? ""}`);
}

function fail(error) {
  failures += 1;
  byId("problem").replaceChildren(...withCode(`Not saved: ${error.message}.`));
  byId("problem").hidden = false;
}

function points(text) {
  const value = Number(text.normalize("NFKC").replace(",", ".").replace("−", "-"));
  if (!Number.isFinite(value)) throw new Error(`"${text}" is not a number of points`);
  return value;
}

// What is typed belongs to the answer on show, so it is saved before anything else happens.
async function saveTyped() {
  for (const field of document.querySelectorAll("[data-unsaved]")) {
    const { id, value } = field;
    await saveMark({ [id]: id === "adjust" ? points(value) : value.trim() });
    if (field.value === value) delete field.dataset.unsaved; // Unless more was typed meanwhile.
  }
}

const afterTyping = (action) => queued((...values) => saveTyped().then(() => action(...values)));

// Until the next answer is on show, the boxes are the last one's, and must take no text.
function moving(action) {
  const run = afterTyping(action);
  const lock = (change) => {
    moves += change;
    byId("adjust").readOnly = byId("comment").readOnly = moves > 0;
  };
  return (...values) => {
    lock(1);
    run(...values);
    queue = queue.then(() => lock(-1));
  };
}

const onAnswer = (action) => afterTyping((...values) => current() && action(...values));

async function open(id) {
  await load(id);
  state.key = state.view.answers.find(needsWork)?.key;
}

function moved(list, item, step) {
  return list[Math.min(Math.max(list.indexOf(item) + step, 0), list.length - 1)];
}

// Others may have marked meanwhile, so it asks again.
async function nextToMark() {
  await load(state.view.question.id);
  const { answers, questions, question } = state.view;
  const at = answers.indexOf(current());
  const next = [...answers.slice(at + 1), ...answers.slice(0, at + 1)].find(needsWork);
  const other = questions.find((each) => each.id !== question.id && (each.unmarked || each.conflicts));
  if (!next && other && question.is_written) return open(other.id);
  state.key = (next ?? moved(answers, current(), 1))?.key;
}

let edited;

function edit(at) {
  edited = state.view.rubric[at];
  if (at !== undefined && !edited) return;
  const value = edited ? valueOf(edited) : { text: "", points: "" };
  byId("item-text").value = value.text;
  byId("item-points").value = value.points;
  byId("item-remove").hidden = !edited;
  byId("editor").showModal();
}

const actions = {
  open: moving(open),
  show: moving((key) => (state.key = key)),
  step: moving((step) => (state.key = moved(state.view.answers, current(), step)?.key)),
  turn: moving((step) => {
    const ids = state.view.questions.map(({ id }) => id);
    return open(moved(ids, state.view.question.id, step));
  }),
  next: moving(nextToMark),
  mark: onAnswer(saveMark),
  confirm: onAnswer(() => {
    const known = state.view.rubric.map(({ name }) => name);
    return saveMark({ items: markOf(current()).items.filter((name) => known.includes(name)) });
  }),
  toggle: onAnswer((at) => {
    const [name, { items }] = [state.view.rubric[at]?.name, markOf(current())];
    return name && saveMark({ items: items.includes(name) ? items.filter((each) => each !== name) : [...items, name] });
  }),
  saveTyped: afterTyping(() => {}),
  saveItem: afterTyping(saveItem),
  saveEdited: afterTyping(async (item, text, typed) => saveItem(item, { text, points: points(typed) })),
  edit,
  finish: afterTyping(async () => {
    await call("finish", "", {});
    const said = "Your marks are saved, and you can close this page. The terminal says what comes next.";
    document.body.replaceChildren(element("p", { id: "finished" }, said));
  }),
};

function typeInto(id) {
  byId(id).focus();
  byId(id).setSelectionRange(id === "adjust" ? 0 : byId(id).value.length, byId(id).value.length);
}

const keys = {
  0: () => actions.mark({ items: [], is_zero: true }),
  u: () => actions.mark(null),
  enter: () => actions.next(),
  j: () => actions.step(1),
  k: () => actions.step(-1),
  n: () => actions.turn(1),
  p: () => actions.turn(-1),
  a: () => typeInto("adjust"),
  c: () => typeInto("comment"),
  r: () => edit(),
  e: () => {},
};
let lastKey;

function press(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!state.view || !byId("editor") || byId("editor").open) return;
  if (target.matches("input, textarea")) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    byId("answer").focus({ preventScroll: true });
    return event.preventDefault();
  }
  // A digit goes by its place, since some keyboards need Shift for it.
  const key = /^Digit\d$/.test(event.code) ? event.code[5] : event.key.toLowerCase();
  if (target.matches("select") || (key === "enter" && target.matches("button, summary"))) return;
  if (/^[1-9]$/.test(key)) (lastKey === "e" ? edit : actions.toggle)(key - 1);
  else if (Object.hasOwn(keys, key)) keys[key]();
  else return;
  lastKey = key;
  event.preventDefault();
}

document.addEventListener("keydown", press);
// After a click, Enter goes on to the next answer, and does not press that button again.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button, summary") && !byId("editor")?.open) {
    byId("answer")?.focus({ preventScroll: true });
  }
});
addEventListener("beforeunload", (event) => {
  if (waiting || document.querySelector("[data-unsaved]")) event.preventDefault();
});
for (const field of [byId("adjust"), byId("comment")]) {
  field.oninput = () => (field.dataset.unsaved = "yes");
  field.onblur = () => field.dataset.unsaved && actions.saveTyped();
}
byId("questions").onchange = (event) => {
  actions.open(event.target.value);
  event.target.blur();
};
byId("nothing").onclick = keys[0];
byId("unmark").onclick = keys.u;
byId("next").onclick = keys.enter;
byId("add").onclick = keys.r;
byId("finish").onclick = () => actions.finish();
byId("item-cancel").onclick = () => byId("editor").close();
byId("item-remove").onclick = () => {
  if (!confirm("Remove this item from everyone who has it?")) return;
  actions.saveItem(edited, null);
  byId("editor").close();
};
byId("editor").onsubmit = (event) => {
  event.preventDefault();
  actions.saveEdited(edited, byId("item-text").value.trim(), byId("item-points").value);
  byId("editor").close();
};

queued(load)(decodeURIComponent(location.hash.slice(1).split("/")[0]));
