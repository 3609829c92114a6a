// What the tests' scripts use to look at the class report, and to act as its reader would.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);

// The students in the grid, from top to bottom.
const names = () => all("#grid tbody th").map((cell) => cell.firstChild.textContent);

const press = (key, modifiers) => {
  const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...modifiers });
  document.activeElement.dispatchEvent(event);
};

const searchFor = (text) => {
  const field = one("#search");
  field.value = text;
  field.dispatchEvent(new Event("input"));
};

// A point in the first such element whose text holds `text`, once that is in sight.
const pointOn = (selector, text) => {
  const element = all(selector).find((candidate) => candidate.textContent.includes(text));
  if (!element) throw new Error(`no ${selector} with ${text}`);
  element.scrollIntoView({ block: "center" });
  const [box] = element.getClientRects();
  return [box.left + Math.min(box.width / 2, 8), box.top + Math.min(box.height / 2, 8)];
};

// The text of each such element that reaches past the window's sides, or that is too narrow to read.
const outOfSight = (selector) => {
  const isHard = (element) => {
    const { left, right, width, height } = element.getBoundingClientRect();
    const isSqueezed = element.textContent.length > 12 && width < 80;
    return height > 0 && (left < 0 || right > innerWidth || isSqueezed);
  };
  return all(selector).filter(isHard).map((element) => element.textContent);
};
