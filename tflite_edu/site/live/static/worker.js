// Python's own thread. It is first sent the files to download, and after that requests for shell.py.

import { Checkpoints } from "./checkpoints.js";

async function download(files) {
  const total = Object.values(files).reduce((sum, file) => sum + file.size, 0);
  let arrived = 0;
  const fetchOne = async ([name, { url }]) => {
    const response = await fetch(new URL(url, import.meta.url)).catch(() => {
      throw new Error(`${name} could not be fetched`);
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        postMessage({ loaded: (arrived += chunk.length) / total });
        stream.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
    if (name.endsWith(".wasm") && !WebAssembly.validate(bytes)) {
      throw new Error(`${name} is damaged, or this browser is too old for it`);
    }
    return [name, bytes];
  };
  const binary = Object.entries(files).filter(([name]) => !name.endsWith(".js"));
  const scripts = ["pyodide.js", "pyodide.asm.js"].map(async (name) => {
    const module = await import(`./${files[name].url}`);
    arrived += files[name].size;
    return module;
  });
  const [contents, ...modules] = await Promise.all([Promise.all(binary.map(fetchOne)), ...scripts]);
  return [Object.fromEntries(contents), ...modules];
}

/** For a stranger's code. playground-sandbox.js has barred other hosts, and this takes away the ways to ask any. */
function seal() {
  const requests = ["fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource", "FontFace"];
  const others = ["importScripts", "Worker", "BroadcastChannel", "Notification", "indexedDB", "caches", "navigator"];
  for (let owner = self; owner; owner = Object.getPrototypeOf(owner)) {
    for (const name of [...requests, ...others]) delete owner[name];
  }
  try {
    new Function("");
  } catch {
    return; // The policy forbids that, and so is in force.
  }
  throw new Error("this browser cannot keep the playground's code away from the network");
}

async function start({ files, exercises, language, sealed }) {
  const [contents, { loadPyodide }, { default: createPyodideModule }] = await download(files);
  postMessage({ loaded: 1 });
  // Pyodide would fetch these itself, without progress, and wait for ever if one failed.
  // Nothing else is fetched from here, so its package loader cannot call its own host either.
  self.fetch = async (url) => {
    const name = String(url).split("/").pop();
    if (!Object.hasOwn(contents, name)) throw new TypeError("the book's Python makes no requests");
    return new Response(contents[name], { headers: { "Content-Type": "application/wasm" } });
  };
  const indexURL = new URL("runtime/", import.meta.url).href;
  const ignore = () => {};
  const jsglobals = {}; // A checkpoint cannot bring back what a cell did to JavaScript's objects.
  const pyodide = await loadPyodide({ indexURL, createPyodideModule, jsglobals, stdout: ignore, stderr: ignore });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  const archives = ["packages.zip", "course.zip", `${language}.zip`].filter((name) => name in contents);
  for (const name of archives) pyodide.unpackArchive(contents[name], "zip", { extractDir });
  for (const name of Object.keys(contents)) delete contents[name];
  // No other Python object may reach JavaScript: its address would be wrong in another checkpoint's memory.
  const module = pyodide.pyimport("tflite_edu.site.live.shell");
  const connect = module.connect;
  const answer = connect((output) => postMessage({ output }));
  for (const proxy of [module, connect]) proxy.destroy();
  answer(JSON.stringify({ action: "preload", exercises, language }));
  if (sealed) seal();
  return { answer, checkpoints: new Checkpoints(pyodide, () => answer('{"action": "resume"}')) };
}

/** `after` is the number of cells whose state the request needs. With `keep`, it is the next of those cells. */
function serve({ after, keep, ...request }) {
  const { answer, checkpoints } = python;
  const reached = after === undefined ? after : checkpoints.goTo(after);
  if (reached !== after) return postMessage({ reply: JSON.stringify({ goBackTo: reached }) });
  askedForEntropy = false;
  const reply = JSON.parse(answer(JSON.stringify(request)));
  postMessage({ reply: JSON.stringify(askedForEntropy ? { ...reply, drew: true } : reply) });
  if (keep) checkpoints.save(after + 1);
  else if (request.action !== "explore") checkpoints.leave(); // An explorer changes nothing.
}

// Unseeded ops, and new generators, get their seeds from here.
let askedForEntropy = false;
const getRandomValues = crypto.getRandomValues.bind(crypto);
crypto.getRandomValues = (view) => {
  askedForEntropy = true;
  return getRandomValues(view);
};

let python;
onmessage = async ({ data }) => {
  try {
    if (python) return serve(data);
    python = await start(data);
    postMessage({ ready: true });
  } catch (error) {
    postMessage({ failure: String(error?.message ?? error).trim().split("\n").pop() });
  }
};
// Pyodide reports an interpreter that died in this way as well as by the error caught above.
onunhandledrejection = (event) => event.preventDefault();
