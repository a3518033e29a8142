// Brings the markup of frame.py to life, in the book's page and in JupyterLab.
//
// The editor holds the reader's draft, or a visit: code from an example or a link. A visit never
// changes the draft, unless the reader asks for that.

const same = (a, b) => ["code", "release", "compare_with"].every((name) => a[name] === b[name]);

export class Panel {
  #root;
  #host;
  #words; // In the reader's language: see frame.py.
  #editor;
  #examples;
  #draft;
  #visit = null; // { kind, settings }, as it was opened.
  #result = null;

  /** `host` has `editor`, `drawReport`, `drawPictures`, `run`, `stop`, `saveDraft` and `noteVisit`. */
  constructor(root, host, draft) {
    this.#root = root;
    this.#host = host;
    this.#words = JSON.parse(root.dataset.words);
    const buttons = [...root.querySelectorAll("[data-changes]")];
    this.#examples = buttons.map((button) => JSON.parse(button.dataset.changes));
    buttons.forEach((button, position) => (button.onclick = () => this.#showExample(this.#examples[position])));
    this.#part("run").onclick = () => this.run();
    this.#part("halt").onclick = () => host.stop();
    this.#part("leave").onclick = () => this.#leave();
    this.#part("adopt").onclick = () => this.#adopt();
    for (const menu of root.querySelectorAll("select")) menu.onchange = () => this.#changed();
    this.#draft = draft ?? this.#examples[0];
    this.#fill(this.#draft);
  }

  get settings() {
    return { code: this.#editor.source, release: this.#menu("release").value, compare_with: this.#menu("compare_with").value };
  }

  /** Whether these settings name releases that the menus have. */
  accepts(settings) {
    const offers = (name) => [...this.#menu(name).options].some(({ value }) => value === settings[name]);
    return typeof settings?.code === "string" && offers("release") && offers("compare_with");
  }

  /** The draft has changed elsewhere, as in another tab. */
  set draft(settings) {
    this.#draft = settings;
    if (!this.#visit && !same(settings, this.settings)) this.#fill(settings);
  }

  /** Show a visit, or with null the draft. Nothing runs. */
  open(visit) {
    this.#host.stop();
    this.#visit = visit;
    this.#fill(visit?.edited ?? visit?.settings ?? this.#draft);
    this.show(null);
    this.#host.noteVisit(visit);
  }

  run() {
    this.#host.run(this.settings);
  }

  /** `result` has the `settings` that made it, a `status` or a `problem`, and its `html` and `pictures`. */
  show(result) {
    const earlier = this.#result;
    this.#result = result;
    const { html = "", pictures = [], status = "", problem } = result ?? {};
    if (html !== earlier?.html) this.#host.drawReport(this.#part("report"), html);
    if (String(pictures) !== String(earlier?.pictures)) this.#host.drawPictures(this.#part("displayed"), pictures);
    const isBusy = ["loading", "running"].includes(status);
    if (!isBusy && this.#part("halt").matches(":focus")) this.#part("run").focus();
    this.#part("halt").disabled = !isBusy;
    // A screen reader hears this line, and so learns how the run ended.
    const outcome = status === "done" ? this.#part("report").querySelectorAll(".tfx-verdict") : [];
    const heard = Object.assign(document.createElement("span"), { className: "tfx-pg-unseen" });
    heard.textContent = [...outcome].map((each) => ` ${each.textContent}`).join("");
    const words = problem ?? this.#words[status || "idle"];
    if (this.#part("progress").textContent !== words + heard.textContent) this.#part("progress").replaceChildren(words, heard);
    this.#root.dataset.status = status;
    this.#markOutdated();
  }

  #part(name) {
    return this.#root.querySelector(`.tfx-pg-${name}`);
  }

  #menu(name) {
    return this.#root.querySelector(`select[name="${name}"]`);
  }

  get #hasOwnDraft() {
    return this.#draft.code.trim() !== "" && !this.#examples.some(({ code }) => code === this.#draft.code);
  }

  /** A new editor, so that undoing cannot carry one program into another's place. */
  #fill(settings) {
    this.#editor?.destroy();
    this.#editor = this.#host.editor(this.#part("editor"), settings.code, {
      label: this.#words.code,
      onChange: () => this.#changed(),
      onRun: () => this.run(),
    });
    for (const name of ["release", "compare_with"]) this.#menu(name).value = settings[name];
    this.#showVisit();
    this.#markOutdated();
  }

  #showVisit() {
    const banner = this.#part("visit");
    banner.hidden = !this.#visit;
    banner.querySelector("p").textContent = this.#visit ? this.#words[this.#visit.kind] : "";
    this.#part("leave").textContent = this.#hasOwnDraft ? this.#words.back : this.#words.close;
  }

  #markOutdated() {
    this.#part("outdated").hidden = !this.#result?.html || same(this.#result.settings, this.settings);
  }

  #changed() {
    if (this.#visit) this.#host.noteVisit({ ...this.#visit, edited: this.settings });
    else this.#host.saveDraft((this.#draft = this.settings));
    this.#markOutdated();
  }

  #mayLeave() {
    const isEdited = this.#visit && this.#visit.settings.code !== this.#editor.source;
    return !isEdited || confirm(this.#words.discard);
  }

  #leave() {
    if (!this.#mayLeave()) return;
    this.open(null);
    this.#editor.focus();
  }

  #showExample(settings) {
    if (!this.#mayLeave()) return;
    if (!this.#hasOwnDraft) this.#host.saveDraft((this.#draft = settings));
    this.open(this.#hasOwnDraft ? { kind: "example", settings } : null);
    this.run();
  }

  #adopt() {
    if (this.#hasOwnDraft && !confirm(this.#words.replace)) return;
    this.#host.noteVisit((this.#visit = null));
    this.#changed();
    this.#showVisit();
    this.#editor.focus();
  }
}

/** JupyterLab's editor: a text box in which Enter keeps the indent. */
function textBox(parent, code, { label, onChange, onRun }) {
  const box = Object.assign(document.createElement("textarea"), { value: code, spellcheck: false, wrap: "off", ariaLabel: label });
  const fit = () => (box.rows = Math.min(24, box.value.split("\n").length + 1));
  box.oninput = () => (fit(), onChange());
  box.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.shiftKey || event.ctrlKey || event.metaKey) return onRun();
    const line = box.value.slice(0, box.selectionStart).split("\n").pop();
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}${line.endsWith(":") ? "    " : ""}`);
  };
  fit();
  parent.append(box);
  return {
    get source() {
      return box.value;
    },
    focus: () => box.focus(),
    destroy: () => box.remove(),
  };
}

// anywidget's entry point: the other end of notebook.py.
export default {
  render({ model, el }) {
    el.innerHTML = model.get("controls");
    const host = {
      editor: textBox,
      drawReport: (place, html) => (place.innerHTML = html),
      drawPictures: (place, pictures) => (place.innerHTML = pictures.join("")),
      run: (settings) => model.send({ action: "run", settings }),
      stop: () => model.send({ action: "stop" }),
      saveDraft: (settings) => (model.set("draft", settings), model.save_changes()),
      noteVisit: () => {},
    };
    const panel = new Panel(el.firstElementChild, host, model.get("draft"));
    const show = () => panel.show(model.get("result"));
    model.on("change:result", show);
    show();
    return () => model.off("change:result", show);
  },
};
