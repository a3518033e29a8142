// Follow the system's light or dark setting until the reader chooses. The theme's own "auto" would
// leave a page without colours where JavaScript is off.
try {
  if (!localStorage.getItem("mode")) {
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    Object.assign(document.documentElement.dataset, { mode: "auto", theme: dark ? "dark" : "light" });
  }
} catch {
  // Storage is blocked, so the page stays light.
}
