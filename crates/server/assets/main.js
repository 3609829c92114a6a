// Starts whatever this page has. Every page works without any of it.

for (const element of document.querySelectorAll("[data-needs-script]")) element.hidden = false;
for (const part of document.querySelectorAll("[data-events]")) follow(part);
colourSources(document);
document.addEventListener("submit", savePart);
// A menu that opens may take a release away, but not the next move.
for (const type of ["pointerdown", "pointerup", "pointercancel", "pointermove"]) document.addEventListener(type, notePointer);
document.getElementById("find")?.addEventListener("input", applySearch);
document.getElementById("sign-out")?.addEventListener("submit", removeDrafts);

const editor = document.getElementById("editor");
if (editor) startEditor(editor);
