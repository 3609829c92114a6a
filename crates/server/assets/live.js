// Keeps a part of the page up to date. The server sends its HTML again whenever it changes.

function parseHtml(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** Says something to a screen reader. */
function announce(text) {
  const announcer = document.getElementById("announcer");
  const words = text.replace(/\s+/g, " ").trim();
  if (announcer.textContent !== words) announcer.textContent = words;
}

/** Puts new contents in an element. It keeps its scrolling, and the focus goes to what took the place of its holder. */
function refill(part, newPart) {
  const focusable = () => [...part.querySelectorAll("a, button, input:not([type=hidden]), summary, textarea")];
  const focused = focusable().indexOf(document.activeElement);
  part.replaceChildren(...newPart.childNodes);
  if (!newPart.dataset.events) delete part.dataset.events;
  colourSources(part);
  applySearch();
  focusable()[focused]?.focus({ preventScroll: true });
}

/** Settles once no button or finger is down. A link that is replaced between a press and its release is not followed. */
let pressIsOver = Promise.resolve();
let endPress = null;

function notePointer(event) {
  if (event.type === "pointerdown" && !endPress) {
    pressIsOver = new Promise((resolve) => (endPress = resolve));
  } else if (event.buttons === 0 && endPress) {
    // The click comes after the release.
    setTimeout(endPress);
    endPress = null;
  }
}

/**
 * Follows an element that has `data-events`, until its last event.
 * @returns {() => void} Stops following it.
 */
function follow(part, whenFinal = () => {}) {
  let source = null;
  const stop = () => {
    source?.close();
    document.removeEventListener("visibilitychange", connect);
  };
  const show = async (event) => {
    const { html, is_final: isFinal } = JSON.parse(event.data);
    if (isFinal) stop();
    await pressIsOver;
    refill(part, parseHtml(html).getElementById(part.id));
    if (!isFinal) return;
    announce(part.querySelector("[data-announce]")?.textContent ?? "");
    whenFinal();
  };
  // A browser allows six connections to a server, so hidden tabs give theirs up.
  function connect() {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(part.dataset.events);
    source.onmessage = show;
    source.onerror = () => {
      if (source.readyState === EventSource.CLOSED) showNotice(part, "This has stopped updating. Reload the page.");
    };
  }
  document.addEventListener("visibilitychange", connect);
  connect();
  return stop;
}

/** Hides the rows that do not hold what is in the search field. */
function applySearch() {
  const wanted = document.getElementById("find")?.value.trim().toLowerCase();
  if (wanted === undefined) return;
  for (const row of document.querySelectorAll("[data-findable]")) {
    const searched = row.matches("li") ? row.firstElementChild : row;
    row.hidden = !searched.textContent.toLowerCase().includes(wanted);
  }
}
