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

// Replaces the page with what `script` returns, or with the error that it throws.
// The JSON is written as the numbers of its bytes, because the browser would escape text when it prints the page.
const showAnswer = (script) => {
  let answer;
  try {
    answer = script();
  } catch (error) {
    answer = error.stack;
  }
  const bytes = new TextEncoder().encode(JSON.stringify(answer));
  document.documentElement.replaceChildren(`answer:${bytes.join(" ")}:`);
};
