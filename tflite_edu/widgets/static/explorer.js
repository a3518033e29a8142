// Brings any explorer, prediction or drill to life. Python draws all the markup; this module only lights
// linked cells, reports what the controls say, and patches the answer into the page.

const PICKABLE = "[data-says]";

function pick(root, cell) {
  const keys = new Set(cell.dataset.links?.split(" "));
  for (const each of root.querySelectorAll("[data-key]")) {
    each.classList.toggle("tfx-lit", keys.has(each.dataset.key));
  }
  for (const each of root.querySelectorAll(PICKABLE)) {
    each.classList.toggle("tfx-lit", each === cell);
    each.tabIndex = each === cell ? 0 : -1; // One stop for Tab; the arrow keys do the rest.
  }
  const says = root.querySelector(".tfx-says");
  if (says && says.textContent !== cell.dataset.says) says.textContent = cell.dataset.says;
}

/** Make the cells answer to pointer and keyboard. This needs no Python, so still pictures use it too.
 * Returns a function to call after the markup has changed. */
export function linkCells(root) {
  const cells = () => [...root.querySelectorAll(PICKABLE)];
  let picked = { position: -1, among: 0 };

  for (const type of ["pointerover", "focusin"]) {
    root.addEventListener(type, ({ target }) => {
      const cell = target.closest(PICKABLE);
      if (!cell) return;
      picked = { position: cells().indexOf(cell), among: cells().length };
      pick(root, cell);
    });
  }

  root.addEventListener("keydown", (event) => {
    if (!event.key?.startsWith("Arrow") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation(); // The book would turn its page, and JupyterLab would block a radio button.
    const cell = event.target.closest(PICKABLE);
    if (!cell) return;
    const width = cell.parentElement.children.length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
    event.preventDefault();
    cells()[cells().indexOf(cell) + step]?.focus();
  });

  function refresh() {
    const all = cells();
    for (const cell of all) {
      cell.role = "gridcell";
      cell.closest(".tfx-matrix").role = "grid";
    }
    const kept = all.length === picked.among ? all[picked.position] : null;
    const cell = kept ?? root.querySelector(`${PICKABLE}.tfx-lit`) ?? all[0];
    if (cell) pick(root, cell);
    // Keep the stepper's current node in view, without scrolling the page.
    const current = root.querySelector(".tfx-nodes [aria-current]");
    if (current) {
      const list = current.parentElement;
      const lowest = current.offsetTop + 2 * current.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), current.offsetTop - current.offsetHeight);
    }
    // The keyboard can scroll only what it can focus.
    for (const box of root.querySelectorAll(".tfx-slices, .tfx-scroll")) {
      if (box.scrollWidth > box.clientWidth && !box.querySelector(PICKABLE)) box.tabIndex = 0;
    }
  }
  refresh();
  return refresh;
}

/** Open the explanation below a prediction's cell when the result is shown. practice.css hides it until then. */
export function linkExplanation(root) {
  function follow() {
    const cell = root.closest(".cell, .jp-Cell");
    if (!cell?.querySelector('[data-practice="prediction"]') || cell.querySelector(".tfx-reveal:not([open])")) return;
    const below = cell.nextElementSibling;
    (below?.matches("details") ? below : below?.querySelector("details"))?.setAttribute("open", "");
  }
  root.addEventListener("toggle", follow, true);
  return follow;
}

/** A question's fields go to Python together, when the reader commits to them. */
function connectAnswers(root, change) {
  root.addEventListener("submit", ({ target: form }) => {
    if (!form.matches("[data-answers]")) return;
    const asks = [...form.querySelectorAll(".tfx-ask")];
    const typed = asks.map((ask) => ask.querySelector('input:is([type="text"], :checked)')?.value ?? "");
    // Enter goes on to the next empty field, if there is one.
    const at = asks.findIndex((ask) => ask.contains(document.activeElement));
    const next = typed[at] ? asks.find((_, position) => position > at && !typed[position]) : null;
    if (next) next.querySelector("input").focus();
    else change({ do: "check", typed });
  });
  // In JupyterLab, Enter alone does not submit a form. While an input method composes, Enter is its key.
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("[data-answers] input")) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
  root.addEventListener("click", ({ target }) => {
    const field = target.matches("[data-fills]") && target.parentElement.querySelector("input");
    if (field) field.value = target.dataset.fills;
  });
  // A press that is already waiting opens the box itself, and must not be replaced.
  root.addEventListener("practice-open", () => "tfxWaiting" in root.dataset || change({ do: "open" }));
}

/** Make `old`'s children match `fresh`'s in place, so that focus, a caret and a drag all survive. */
function patch(old, fresh, keepInput) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, position) => {
    const present = old.childNodes[position];
    if (!present) {
      old.append(node);
    } else if (present.nodeName !== node.nodeName) {
      present.replaceWith(node);
    } else if (node.nodeType === Node.TEXT_NODE) {
      if (present.data !== node.data) present.data = node.data;
    } else {
      patchAttributes(present, node);
      if (node.nodeName === "INPUT" && !keepInput(present)) {
        present.value = node.value;
        present.checked = node.checked;
      }
      const chosen = node.value; // Read first: patching a menu may take its options away.
      patch(present, node, keepInput);
      if (node.nodeName === "SELECT" && !keepInput(present)) present.value = chosen;
    }
  });
}

function patchAttributes(present, node) {
  for (const name of present.getAttributeNames()) {
    if (!node.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
}

/** Connect the controls inside `root` to Python. `ask(changes)` resolves to the next live HTML.
 * Returns a function that shows live HTML. */
export function connect(root, ask) {
  const refresh = linkCells(root);
  const followExplanation = linkExplanation(root);
  let waiting = null; // Changes made while Python was busy: a drag sends only its latest value.
  let busy = false;

  function show(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    const typing = (input) => input.type === "text" && input === document.activeElement;
    const hadFocus = root.contains(document.activeElement);
    patch(root, template.content, (input) => typing(input) || input.name in (waiting ?? {}));
    refresh();
    followExplanation();
    if (hadFocus) root.querySelector("[data-focus]")?.focus(); // What was pressed may have gone.
  }

  async function change(changes) {
    waiting = { ...waiting, ...changes };
    if (busy) return;
    busy = true;
    root.dataset.tfxWaiting = "";
    try {
      while (waiting) {
        const sent = waiting;
        waiting = null;
        show(await ask(sent));
      }
      delete root.dataset.tfxWaiting;
    } finally {
      busy = false;
    }
  }

  root.addEventListener("input", ({ target }) => {
    if (target.closest("[data-answers]")) return;
    const value = { range: target.valueAsNumber, checkbox: target.checked }[target.type] ?? target.value;
    change({ [target.name]: value });
  });
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-changes]");
    if (!button) return;
    button.focus(); // Safari would leave the focus, and so the old text, in a field.
    change(JSON.parse(button.dataset.changes));
  });
  root.addEventListener("submit", (event) => event.preventDefault());
  connectAnswers(root, change);
  return show;
}

// anywidget's entry point: the other end of widgets/notebook.py.
export default {
  render({ model, el }) {
    let expected = null;
    const show = connect(el, (changes) => {
      return new Promise((resolve) => {
        expected = { id: Math.random().toString(36), resolve };
        model.set("request", { id: expected.id, changes });
        model.save_changes();
      });
    });
    function answered() {
      const { id, html } = model.get("answer");
      if (id === expected?.id) expected.resolve(html);
      else show(html); // Python code, or another view of this widget, changed it.
    }
    model.on("change:answer", answered);
    answered();
    requestAnimationFrame(() => el.dispatchEvent(new Event("toggle"))); // Only now is `el` in its cell.
    return () => model.off("change:answer", answered);
  },
};
