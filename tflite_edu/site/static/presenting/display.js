// The size of the type, light or dark, and the full screen.

import { readRecord, writeRecord } from "./records.js";

const KEY = "tflite-edu-presenting";
const [SMALLEST, LARGEST] = [-4, 6];
const STEP = 1.1;
// The part of the ordinary page that fills the window at first. It is wide enough for 80 characters of code.
const [WIDTH, HEIGHT] = [750, 460];

const page = document.documentElement;
const clamp = (number) => Math.min(Math.max(number, SMALLEST), LARGEST);
const stored = readRecord(localStorage, KEY).size;
let size = Number.isInteger(stored) ? clamp(stored) : 0;

/** Explorers and pictures are measured in pixels, so the whole chapter is zoomed, and not only its font. */
export function fitType() {
  const fit = Math.max(Math.min(innerWidth / WIDTH, innerHeight / HEIGHT), 1);
  page.style.setProperty("--presenting-zoom", fit * STEP ** size);
}

export function changeSize(steps) {
  size = clamp(size + steps);
  writeRecord(localStorage, KEY, { size });
  fitType();
}

export function switchColours() {
  const theme = page.dataset.theme === "dark" ? "light" : "dark";
  Object.assign(page.dataset, { mode: theme, theme });
  try {
    for (const key of ["mode", "theme"]) localStorage.setItem(key, theme); // As the theme's own switch does.
  } catch {
    // Storage is full, so the choice lasts as long as the page.
  }
}

export function switchFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) page.requestFullscreen();
}
