// Draw the state. All text goes in as text nodes, so nothing that anyone wrote is read as HTML.

import { current, markOf, needsWork, state } from "./state.js";

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
}

const number = (value) => String(Number(value.toFixed(2)));
const signed = (value) => (value > 0 ? "+" : "") + number(value);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const button = (onclick, properties, ...children) =>
  element("button", { type: "button", onclick, ...properties }, ...children);

export function draw(actions) {
  const { title, marker, share, questions, question } = state.view;
  document.title = `${title}: marking`;
  byId("title").textContent = title;
  byId("marker").textContent = `Marking as ${marker}` + (share[1] > 1 ? `, share ${share.join(" of ")}` : "");
  byId("questions").replaceChildren(...questions.map(option));
  byId("questions").value = question.id;
  byId("prompt").replaceChildren(...withCode(question.prompt.replace(/(?<=\S)\n(?=[a-zA-Z])/g, " ")));
  byId("model").hidden = !question.solution;
  byId("solution").textContent = question.solution;
  byId("solution").className = byId("answer").className = question.is_written ? "text" : "code";

  const answer = current();
  byId("marking").hidden = byId("answer").hidden = !answer;
  drawList(answer, actions);
  if (answer) {
    drawAnswer(answer, actions);
    drawMark(answer, actions);
  } else {
    byId("who").textContent = "There are no answers to this question here.";
    for (const id of ["names", "automatic", "warnings"]) byId(id).replaceChildren();
  }
}

function option({ id, title, unmarked, conflicts }) {
  const left = [unmarked && `${unmarked} to mark`, conflicts && counted(conflicts, "conflict")].filter(Boolean);
  return element("option", { value: id }, title + (left.length ? ` (${left.join(", ")})` : ""));
}

function scoreOf(answer) {
  return answer.marks.at(-1)?.score ?? (state.view.question.is_written ? null : answer.automatic);
}

function drawList(chosen, actions) {
  const { answers, question } = state.view;
  const done = answers.filter((answer) => !needsWork(answer)).length;
  const all = counted(answers.length, "different answer");
  byId("progress").textContent = question.is_written ? `${done} of ${answers.length} done` : all;
  const rows = answers.map((answer) => {
    const score = scoreOf(answer);
    const isDoubtful = answer.marks.length > 0 && needsWork(answer);
    const start = question.is_written ? answer.text : answer.text.replace(/^def .*\n/, "");
    const row = button(
      () => actions.show(answer.key),
      { tabIndex: -1, ariaCurrent: answer === chosen ? "true" : null },
      element("b", {}, score === null ? "–" : number(score) + (isDoubtful ? " !" : "")),
      element("span", { className: "start" }, start.slice(0, 80) || "(nothing)"),
      answer.count > 1 ? `×${answer.count}` : "",
    );
    return element("li", {}, row);
  });
  byId("answers").replaceChildren(...rows);
  // Not on a narrow screen, where the list is below the answer and the page would jump.
  const list = byId("answers").parentElement;
  if (list.scrollHeight > list.clientHeight) list.querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
}

function drawAnswer(answer, actions) {
  const { answers, question } = state.view;
  const { students, count } = answer;
  const names = students.slice(0, 6).join(", ") + (students.length > 6 ? ` and ${students.length - 6} more` : "");
  const who = names || `Answer ${answers.indexOf(answer) + 1}`;
  byId("who").textContent = count > 1 ? `${count} students wrote this, and share its mark` : who;
  byId("names").textContent = count > 1 ? names : "";
  const automatic = `The checker gives ${number(answer.automatic)}. ${answer.summary}`;
  byId("automatic").replaceChildren(...withCode(question.is_written ? "" : automatic));
  byId("answer").textContent = answer.text;

  const warnings = answer.doubts.map((doubt) =>
    warning(`Look again: ${doubt}.`, button(() => actions.confirm(), {}, "Keep this mark")),
  );
  if (answer.is_disputed) {
    const choices = answer.marks.map(({ by, value, score }) =>
      button(() => actions.mark(value), {}, ...withCode(`Keep ${by}'s ${number(score)}: ${described(value)}`)),
    );
    warnings.push(warning("Two markers disagree. The last counts until you choose, or mark it yourself.", ...choices));
  }
  byId("warnings").replaceChildren(...warnings);
}

function described({ items, adjust, comment }) {
  const texts = state.view.rubric.filter(({ name }) => items.includes(name)).map((item) => valueOf(item).text);
  return [...texts, adjust && signed(adjust), comment && `“${comment}”`].filter(Boolean).join("; ") || "no item";
}

export const valueOf = (item) => item.entries.at(-1).value ?? { points: 0, text: "(removed)" };
const warning = (text, ...buttons) => element("div", { className: "warning" }, text, ...buttons);

function drawMark(answer, actions) {
  const { question, rubric } = state.view;
  const [mark, score] = [markOf(answer), scoreOf(answer)];
  byId("score").textContent = score === null ? "Not marked" : `${number(score)} of ${number(question.points)}`;
  byId("rubric").replaceChildren(...rubric.map((item, at) => itemRow(item, at, mark, actions)));
  byId("nothing").hidden = !question.is_written;
  byId("unmark").hidden = !answer.marks.length;
  for (const [id, text] of [["adjust", mark.adjust ? signed(mark.adjust) : ""], ["comment", mark.comment]]) {
    if (!byId(id).dataset.unsaved) byId(id).value = text;
  }
}

function itemRow(item, at, mark, actions) {
  const { points, text } = valueOf(item);
  const toggle = button(
    () => actions.toggle(at),
    { className: "item", ariaPressed: String(mark.items.includes(item.name)) },
    at < 9 ? element("kbd", {}, at + 1) : "",
    element("span", {}, ...withCode(text)),
    element("b", {}, signed(points)),
  );
  const row = element("li", {}, toggle, button(() => actions.edit(at), { className: "edit" }, "Edit"));
  if (item.is_disputed) {
    const choices = item.entries.map(({ by, value }) => {
      const said = value ? `${value.text} (${signed(value.points)})` : "removed";
      return button(() => actions.saveItem(item, value), {}, `Keep that of ${by}: ${said}`);
    });
    row.append(warning("This item was changed in two places. The last counts until you choose.", ...choices));
  }
  return row;
}
