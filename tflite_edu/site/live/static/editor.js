// A cell's editor.

import { tr } from "../words.js";
import * as cm from "./runtime/vendor.js";

export class Editor {
  #view;
  // Tab indents only once the reader is writing. Otherwise it could never be used to pass through the page.
  #writing = false;

  constructor(parent, source, { label, onChange, onRun }) {
    const keys = [
      { key: "Shift-Enter", run: () => (onRun(true), true) },
      { key: "Mod-Enter", run: () => (onRun(false), true) },
      { key: "Tab", run: (view) => this.#writing && cm.indentMore(view) },
      { key: "Shift-Tab", run: (view) => this.#writing && cm.indentLess(view) },
    ];
    this.#view = new cm.EditorView({
      parent,
      doc: source,
      extensions: [
        cm.keymap.of([...keys, ...cm.defaultKeymap, ...cm.historyKeymap]),
        cm.history(),
        cm.pythonLanguage,
        cm.indentUnit.of("    "),
        cm.indentOnInput(),
        cm.bracketMatching(),
        cm.syntaxHighlighting(cm.classHighlighter),
        cm.EditorView.contentAttributes.of({
          tabindex: "0",
          "aria-label": label,
          "aria-description": tr("Shift+Enter runs this cell. Escape and then Tab leaves it."),
        }),
        cm.EditorView.updateListener.of(({ docChanged, transactions }) => {
          if (docChanged) onChange(!transactions.some((each) => each.isUserEvent("replace")));
        }),
      ],
    });
    parent.addEventListener("pointerup", () => (this.#writing = true));
    parent.addEventListener("focusout", () => (this.#writing = false));
    parent.addEventListener("keydown", (event) => {
      if (event.key !== "Tab" && event.key !== "Shift") this.#writing = event.key !== "Escape";
      event.stopPropagation(); // The theme would turn the page on an arrow key, and search on a slash.
    });
  }

  get source() {
    return this.#view.state.doc.toString();
  }

  /** As one step that Ctrl+Z undoes. */
  set source(insert) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert },
      userEvent: "replace",
      annotations: cm.isolateHistory.of("full"),
    });
  }

  focus() {
    this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }
}
