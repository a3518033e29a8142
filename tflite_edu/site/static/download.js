// Tells a chapter's notebook, as it is downloaded, the address of the wheel that it installs.

import { tr } from "./words.js";
import { saveFile } from "./save-file.js";

const link = document.querySelector(".chapter-tools .notebook");
const wheel = document.querySelector(".chapter-tools .wheel");
const problem = Object.assign(document.createElement("strong"), { role: "alert" });

link.addEventListener("click", async (event) => {
  event.preventDefault();
  let notebook;
  try {
    notebook = await (await fetch(link.href)).json();
    problem.remove();
  } catch {
    problem.textContent = tr("The notebook could not be fetched. Check your connection and try again.");
    return link.parentElement.append(problem);
  }
  // See course/install_cell.py. An address that the build was given stays.
  const [setUp] = notebook.cells;
  const bareName = JSON.stringify(wheel.pathname.split("/").pop());
  setUp.source = setUp.source.map((line) => line.replace(bareName, () => JSON.stringify(wheel.href)));
  document.dispatchEvent(new CustomEvent("notebook-download", { detail: notebook }));
  saveFile(decodeURIComponent(link.pathname.split("/").pop()), JSON.stringify(notebook, null, 1));
});
