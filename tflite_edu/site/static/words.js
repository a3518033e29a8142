// What the scripts say, in the page's language. A translated page holds its messages (see ../languages.py).

const messages = JSON.parse(document.getElementById("messages")?.textContent ?? "{}");

/** As in Python: `values` go in the {} fields. The catalogues find a message only if it is in double quotes. */
export function tr(message, ...values) {
  let next = 0;
  const text = Object.hasOwn(messages, message) ? messages[message] : message;
  return values.length ? text.replace(/\{(\d*)\}/g, (_, at) => values[at || next++]) : text;
}

/** Marks a message in a constant. Whatever says it calls `tr`. */
export const N_ = (message) => message;

export function counted(number, noun) {
  const message = `{} ${noun}`;
  return tr(Object.hasOwn(messages, message) || number === 1 ? message : `${message}s`, number);
}
