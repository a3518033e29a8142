// Where a browser blocks storage, the theme's scripts would stop at their first line. Give them one that forgets.
for (const name of ["localStorage", "sessionStorage"]) {
  try {
    window[name].getItem("mode");
  } catch {
    const value = { blocked: true, getItem: () => null, setItem() {}, removeItem() {} };
    Object.defineProperty(window, name, { value });
  }
}
