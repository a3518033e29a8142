// The page's side of the worker: start it, ask it one thing at a time, and stop it.

import { tr } from "../words.js";
import { book, button, element } from "./book.js";
import { dismiss, notify } from "./notices.js";

/** The worker has gone, and its variables with it. The message is for the reader. */
class Interrupted extends Error {}
export class Stopped extends Interrupted {}

class Session {
  #owner;
  #worker;
  #requests = []; // The first is with the worker, once that is ready.
  #bar = element("progress", { value: 0, ariaLabel: tr("Loading Python") });
  ready = false;
  ended = false;

  constructor(owner, worker, setUp) {
    this.#owner = owner;
    this.#worker = worker;
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(event.message ?? tr("its script could not be fetched"));
    };
    this.#worker.postMessage({ files: book.downloads, language: document.documentElement.lang.split("-")[0], ...setUp });
  }

  ask(message, onOutput) {
    return new Promise((resolve, reject) => {
      this.#requests.push({ message, onOutput, resolve, reject });
      if (this.#requests.length > 1) return;
      if (this.ready) this.#sendNext();
      else notify("python", tr("Loading Python…"), { extras: [this.#bar] });
    });
  }

  end(reason) {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.ended = true;
    dismiss("python");
    this.#owner.events.dispatchEvent(new Event("ended"));
    for (const request of this.#requests) request.reject(reason);
  }

  #sendNext() {
    if (this.#requests.length) this.#worker.postMessage(this.#requests[0].message);
  }

  #hear({ loaded, ready, output, reply, failure }) {
    if (output) {
      this.#requests[0]?.onOutput?.(JSON.parse(output));
    } else if (reply) {
      this.#requests.shift().resolve(JSON.parse(reply));
      this.#sendNext();
    } else if (loaded < 1) {
      this.#bar.value = loaded;
    } else if (loaded) {
      this.#bar.removeAttribute("value"); // How long it takes to start cannot be known.
    } else if (ready) {
      this.ready = true;
      dismiss("python");
      this.#sendNext();
      this.#owner.events.dispatchEvent(new Event("ready"));
    } else {
      this.#fail(failure);
    }
  }

  #fail(reason) {
    const what = this.ready ? tr("Python crashed") : tr("Python did not load");
    this.end(new Interrupted(tr("{}.", what)));
    if (!this.#requests.length) return; // Nobody is waiting, and the next run tries again.
    const retry = button(tr("Retry"), () => {
      this.#owner.load();
      this.#owner.events.dispatchEvent(new Event("retry"));
    });
    notify("python", tr("{}: {}.", what, reason), { problem: true, extras: [retry] });
  }
}

/** A Python that is started when it is needed, and again after it has ended. */
export class Interpreter {
  /** Fires "ready", "ended" and "retry". */
  events = new EventTarget();
  #start;
  #session = null;
  #anticipated = false;

  constructor(makeWorker, setUp) {
    this.#start = () => new Session(this, makeWorker(), setUp);
  }

  get #living() {
    return this.#session?.ended ? null : this.#session;
  }

  isReady = () => Boolean(this.#living?.ready);
  load = () => (this.#session = this.#living ?? this.#start());
  ask = (message, onOutput) => this.load().ask(message, onOutput);
  stop = () => this.#living?.end(new Stopped(tr("Stopped.")));

  /** Start loading before the first run. Only once, or every key would repeat a failure. */
  loadAhead = () => {
    if (!this.#anticipated) this.load();
    this.#anticipated = true;
  };
}

const ofTheCells = new Interpreter(() => new Worker(new URL("worker.js", import.meta.url), { type: "module" }), {
  exercises: book.chapters[book.page] ?? [],
});
export const { events, isReady, load, ask, stop, loadAhead } = ofTheCells;

/** Load while the reader reads, but not in a tab that is out of sight, or where data is to be saved. */
export function loadWhileReading(interpreter = ofTheCells) {
  if (navigator.connection?.saveData || matchMedia("(prefers-reduced-data: reduce)").matches) return;
  if (book.playground && interpreter === ofTheCells) return; // Two at once would be too much for a weak laptop.
  const whenInSight = () => document.hidden || interpreter.loadAhead();
  document.addEventListener("visibilitychange", whenInSight);
  if (document.readyState === "complete") whenInSight();
  else addEventListener("load", whenInSight);
}
