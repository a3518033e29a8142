// Puts the playground in the place of its cell, and joins it to a Python of its own.

import { tr } from "../words.js";
import { book, element } from "./book.js";
import { Editor } from "./editor.js";
import * as draft from "./playground-draft.js";
import * as link from "./playground-link.js";
import { Panel } from "./playground-panel.js";
import { drawPictures, drawReport, sealedPython } from "./playground-sandbox.js";
import { Stopped, loadWhileReading } from "./python.js";

const NO_PROGRESS = '{"version": 1, "exercises": {}}';
const ADDRESS = location.origin + location.pathname;

const python = await sealedPython();
let running = null; // The result that is being made.
let hasRunLink = false;
let visit = null;

function editor(parent, code, { label, onChange, onRun }) {
  const numbers = element("pre", { className: "playground-numbers", ariaHidden: "true" });
  const holder = element("div", { className: "live-editor" });
  const number = (text) => (numbers.textContent = text.split("\n").map((_, at) => at + 1).join("\n"));
  parent.replaceChildren(numbers, holder);
  const changed = () => (number(made.source), python.loadAhead(), onChange());
  const made = new Editor(holder, code, { label, onChange: changed, onRun });
  number(made.source);
  return made;
}

async function run(settings) {
  stop();
  hasRunLink ||= visit?.kind === "link";
  const mine = (running = { settings, status: python.isReady() ? "running" : "loading" });
  const update = (changes) => running === mine && panel.show({ ...Object.assign(mine, changes) });
  const started = () => update({ status: "running" });
  function hear({ place, html, text }) {
    if (place !== "playground") return update({ problem: String(text).slice(-300) }); // From the shell.
    const report = JSON.parse(html);
    update({ html: String(report.html), pictures: report.pictures.map(String) });
  }
  const request = JSON.stringify(JSON.stringify(settings)); // A Python string that holds JSON.
  const source = `from tflite_edu.playground.serving import answer_in_the_page\nanswer_in_the_page(${request})`;
  update({});
  python.events.addEventListener("ready", started);
  try {
    // Each run starts from the memory of a new Python. The reply's progress is ignored.
    await python.ask({ action: "run", source, progress: NO_PROGRESS, after: 0 }, hear);
    update({ status: "done" });
  } catch (error) {
    if (!(error instanceof Stopped)) update({ status: "stopped", problem: error.message });
  }
  python.events.removeEventListener("ready", started);
  if (running === mine) running = null;
}

function stop() {
  if (!running) return;
  panel.show({ ...running, status: "stopped" });
  running = null;
  python.stop();
}

/** A visit is kept in the tab's history, so that it too survives a reload. */
function noteVisit(next) {
  if (hasRunLink && next?.settings !== visit?.settings && !running) {
    python.stop(); // A link's code may have changed Python's files, which other code must not meet.
    hasRunLink = false;
  }
  visit = next;
  const keepsAddress = visit?.kind === "link" || !link.hasCode(location.hash);
  history.replaceState({ visit }, "", keepsAddress ? location.href : ADDRESS);
  clearMessages();
}

function complain(place, error) {
  if (!(error instanceof link.LinkProblem)) throw error;
  place.replaceChildren(element("p", { className: "playground-problem" }, error.message));
}

function clearMessages() {
  for (const place of [aboutLink, aboutSharing]) place.replaceChildren();
}

function saveDraft(settings) {
  clearMessages();
  draft.save(settings);
}

async function share() {
  const value = await link.encode(panel.settings, ADDRESS);
  const field = element("input", { type: "text", readOnly: true, ariaLabel: tr("Link to this code"), value });
  const copied = await navigator.clipboard?.writeText(value).then(() => true, () => false);
  const words = copied
    ? tr("The link is copied. It holds the code and releases as they are now.")
    : tr("Copy this link. It holds the code and releases as they are now.");
  aboutSharing.replaceChildren(element("p", {}, words), field);
  field.onfocus = () => field.select();
  if (!copied) field.focus();
}

async function followAddress() {
  const remembered = history.state?.visit;
  if (remembered) return panel.open(remembered);
  if (visit && !location.hash) return panel.open(null); // The browser's Back button has left a link.
  if (!link.hasCode(location.hash)) return;
  panel.open({ kind: "link", settings: await link.decode(location.hash, accepts) });
}

const cell = document.querySelector(".cell.tag_playground");
const example = cell.querySelector(".tfx-pg-report")?.innerHTML;
const template = element("template", { innerHTML: book.playground });
const root = template.content.firstElementChild;
const [aboutLink, aboutSharing] = [0, 1].map(() => element("div", { className: "playground-message", role: "alert" }));
const onclick = () => share().catch((error) => complain(aboutSharing, error));
cell.replaceWith(root);
root.querySelector(".tfx-header").prepend(aboutLink);
root.querySelector(".tfx-pg-toolbar").after(aboutSharing);
root.querySelector(".tfx-pg-actions").append(element("button", { type: "button", onclick }, tr("Share")));

const panel = new Panel(root, { editor, drawReport, drawPictures, run, stop, saveDraft, noteVisit });
const accepts = (settings) => panel.accepts(settings);
const first = panel.settings;
const saved = draft.read(accepts);
if (saved) panel.draft = saved;
if (!saved || JSON.stringify(saved) === JSON.stringify(first)) panel.show({ settings: first, html: example });
draft.watch(() => {
  const latest = draft.read(accepts);
  if (latest) panel.draft = latest;
});

// Restart Python is for the page's cells, but a reader will expect it to end this Python's run too.
document.querySelector(".chapter-tools")?.addEventListener("click", ({ target }) => target.matches("button") && stop());

const arrive = () => followAddress().catch((error) => complain(aboutLink, error));
addEventListener("hashchange", arrive);
await arrive();
loadWhileReading(python);
