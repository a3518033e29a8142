// Decides whether a key is for the presentation, or for the cell or the control that has the focus.

const COMMANDS = {
  PageDown: "next", ArrowRight: "next", ArrowDown: "next", " ": "next",
  PageUp: "previous", ArrowLeft: "previous", ArrowUp: "previous",
  Home: "first", End: "last", Escape: "leave",
  "+": "larger", "=": "larger", "-": "smaller",
  g: "menu", "?": "menu", r: "reveal", d: "colours", f: "fullScreen",
  b: "blank", ".": "blank", // A clicker's button sends one of these.
};
const TEXT = ".cm-content, textarea";
const CONTROLS = `${TEXT}, select, input:not([type="checkbox"]), [data-says]`;
const USES_PAGE_KEYS = `${TEXT}, select, [type="range"]`;
const USES_SPACE = "button, summary, input";

// A lecturer runs a cell or drags a slider, and picks up the clicker. The focus stays behind, but is not in use.
let handsOff = false;

function isForTarget({ key, target }) {
  if (key.startsWith("Page")) return target.matches(USES_PAGE_KEYS) && !handsOff;
  if (key === " " && target.matches(USES_SPACE)) return true;
  const scrollsSideways = target.matches(".bd-article [tabindex='0']") && target.scrollWidth > target.clientWidth + 1;
  return target.matches(CONTROLS) || (scrollsSideways && ["ArrowLeft", "ArrowRight"].includes(key));
}

/** `run(command, event)` is given a name from COMMANDS, or "release" for Escape in a cell or a control. */
export function listen(run) {
  // The theme would open another chapter on an arrow key, and search on a slash.
  Object.assign(DOCUMENTATION_OPTIONS, { NAVIGATION_WITH_KEYS: false, ENABLE_SEARCH_SHORTCUTS: false });
  addEventListener("pointerdown", ({ target }) => (handsOff = !target.closest(".cm-editor, textarea")), true);

  function onKey(event) {
    const { key } = event;
    if (!key || event.isComposing || document.querySelector("dialog[open]")) return;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    let command = modified ? undefined : COMMANDS[key.length === 1 ? key.toLowerCase() : key];
    if (key === " " && event.shiftKey) command &&= "previous";
    if (command && isForTarget(event)) command = key === "Escape" ? "release" : undefined;
    handsOff = key === "Enter" && (event.shiftKey || modified);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    run(command, event);
  }
  addEventListener("keydown", onKey, true); // On the way down, since cells and explorers stop keys on the way up.
}
