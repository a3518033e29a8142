// What the page knows, and its calls to `tflite-edu mark`. Python works out every score.

const token = new URLSearchParams(location.search).get("token");

export const state = { view: null, key: location.hash.split("/")[1] };

export function current() {
  const { answers } = state.view;
  return answers.find((answer) => answer.key === state.key) ?? answers[0];
}

export function needsWork(answer) {
  const isUnmarked = state.view.question.is_written && !answer.marks.length;
  return isUnmarked || answer.is_disputed || answer.doubts.length > 0;
}

export function markOf(answer) {
  return answer.marks.at(-1)?.value ?? answer.draft ?? { items: [], adjust: 0, comment: "" };
}

export async function call(path, id, change) {
  const options = change ? { method: "POST", body: JSON.stringify(change) } : {};
  const response = await fetch(`${path}?${new URLSearchParams({ token, id })}`, options).catch(() => {
    throw new Error("`tflite-edu mark` has stopped. Start it again, and open its new address");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.problem);
  return reply;
}

export async function load(id, change) {
  state.view = await call("question", id, change);
}

// `replaces` names what this page has shown. A mark that someone else made meanwhile stays, as a conflict.
function save(kind, subject, replaces, value) {
  const exercise = state.view.question.id;
  return load(exercise, { exercise, kind, subject, replaces, value });
}

export function saveMark(changes) {
  const answer = current();
  const value = changes && { ...markOf(answer), ...changes, seen: answer.share, out_of: state.view.question.points };
  if (value) value.items = [...value.items].sort();
  if (value?.items.length) delete value.is_zero;
  return save("mark", answer.key, answer.replaces, value);
}

export function saveItem(item, value) {
  const name = item?.name ?? crypto.randomUUID().slice(0, 8);
  return save("item", name, item?.entries.map((entry) => entry.id) ?? [], value);
}
