// The editor: colours, indentation, drafts, and results that appear below it.

const INDENT = "    ";
/** The name under which the last chosen language is kept. No problem's id has a space. */
const LANGUAGE_DRAFT = "chosen language";

function startEditor(form) {
  const files = [...form.querySelectorAll(".file")].map(startFile);
  const language = form.querySelector("#language");
  const repaint = () => {
    files.forEach((file) => file.paint());
    if (language) showLanguageOf(files[0].name.value, language);
  };
  const keep = () => {
    const draft = files.map(({ name, source }) => ({ name: name.value, text: source.value }));
    if (!writeDraft(form.dataset.draft, draft)) showNotice(form, "This browser cannot keep your draft.", "part");
  };

  restoreDraft(form, files, language);
  if ("fromSubmission" in form.dataset && files.some(({ source }) => source.value !== source.defaultValue)) {
    showNotice(form, "You have edited this submission. Start over brings back what you sent.", "none");
  }
  repaint();
  form.querySelector("#typed-files").addEventListener("input", (event) => {
    if (event.target === language) {
      files[0].name.value = language.value;
      writeDraft(LANGUAGE_DRAFT, language.value);
    }
    repaint();
    keep();
  });
  form.querySelector("#start-over").addEventListener("click", () => {
    if (!confirm("Throw your draft away?")) return;
    for (const { source } of files) source.value = source.defaultValue;
    clearNotice(form);
    repaint();
    keep();
  });
  startFileChoice(form);
  startSending(form);
}

function restoreDraft(form, files, language) {
  const draft = readDraft(form.dataset.draft);
  if (!draft) {
    const chosen = readDraft(LANGUAGE_DRAFT);
    if ([...(language?.options ?? [])].some((option) => option.value === chosen)) files[0].name.value = chosen;
    return;
  }
  for (const [index, file] of files.entries()) {
    // The teacher may have added or removed a starter file since.
    const kept = draft.length === files.length ? draft[index] : draft.find(({ name }) => name === file.name.value);
    if (!kept) continue;
    file.name.value = kept.name;
    file.source.value = kept.text;
  }
}

function showLanguageOf(fileName, language) {
  const extensionOf = (name) => name.split(".").pop().toLowerCase();
  const option = [...language.options].find(({ value }) => extensionOf(value) === extensionOf(fileName));
  if (option) option.selected = true;
}

function startFile(container) {
  const name = container.querySelector("[name=name]");
  const source = container.querySelector("textarea");
  const copy = document.createElement("pre");
  copy.ariaHidden = "true";
  source.after(copy);
  source.rows = 1;
  source.parentElement.classList.add("coloured");
  startIndenting(source);
  const paint = () => {
    source.ariaLabel = `Source code of ${name.value}`;
    showSource(copy, name.value, source.value);
    source.scrollTop = 0;
  };
  return { name, source, paint };
}

function startIndenting(source) {
  let tabLeaves = false;
  source.addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    if (event.key === "Tab" && isPlain && !tabLeaves) {
      event.preventDefault();
      indent(source, event.shiftKey);
    } else if (event.key === "Enter" && isPlain) {
      event.preventDefault();
      breakLine(source);
    }
    if (event.key !== "Shift") tabLeaves = event.key === "Escape";
  });
  // Somebody who only tabs through the page is not caught here.
  source.addEventListener("focus", () => (tabLeaves = true));
  source.addEventListener("pointerup", () => (tabLeaves = false));
}

/** Unlike setting the value, this can be undone. */
function type(text) {
  document.execCommand(text === "" ? "delete" : "insertText", false, text);
}

function startOfLine(source) {
  return source.value.slice(0, source.selectionStart).lastIndexOf("\n") + 1;
}

function breakLine(source) {
  const before = source.value.slice(startOfLine(source), source.selectionStart);
  const opensBlock = /[:{(\[]\s*$/.test(before);
  type("\n" + before.match(/^[ \t]*/)[0] + (opensBlock ? INDENT : ""));
}

function indent(source, goesBack) {
  const hasSelection = source.selectionStart !== source.selectionEnd;
  if (!hasSelection && !goesBack) return type(INDENT);
  const start = startOfLine(source);
  const old = source.value.slice(start, source.selectionEnd);
  const shifted = goesBack ? old.replace(/^( {1,4}|\t)/gm, "") : old.replace(/^(?=.)/gm, INDENT);
  if (shifted === old) return;
  source.selectionStart = start;
  type(shifted);
  if (hasSelection) source.selectionStart = start;
}

/** The editor is hidden while files are chosen, so that it is plain what will be sent. */
function startFileChoice(form) {
  const chooser = form.querySelector("[type=file]");
  const unchoose = form.querySelector("#unchoose");
  const show = () => {
    form.querySelector("#typed-files").hidden = chooser.files.length > 0;
    unchoose.hidden = chooser.files.length === 0;
  };
  chooser.addEventListener("change", show);
  unchoose.addEventListener("click", () => {
    chooser.value = "";
    show();
    form.querySelector("textarea").focus();
  });
  show();
}

function startSending(form) {
  let stopFollowing = () => {};
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!(await canReadChosenFiles(form))) return;
    const result = (await send(form, event.submitter))?.getElementById("result");
    if (!result) return;
    // What is sent from now on is new, even if its files are the same.
    form.elements.nonce.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    stopFollowing();
    document.getElementById("outcome").replaceChildren(result);
    result.scrollIntoView({ block: "nearest" });
    announce(result.querySelector("[data-announce]").textContent);
    renewOwnWork();
    if (result.dataset.events) stopFollowing = follow(result, renewOwnWork);
  });
}

/** A browser does not send a file that was saved again after it was chosen. */
async function canReadChosenFiles(form) {
  const chooser = form.querySelector("[type=file]");
  try {
    await Promise.all([...chooser.files].map((file) => file.slice(0, 1).arrayBuffer()));
    return true;
  } catch {
    showNotice(form, "Nothing was sent: a file has changed since you chose it. Choose it again.");
    chooser.value = "";
    return false;
  }
}

/** Counts the requests for the score, so that a slow answer does not replace a later one. */
let ownWorkRequests = 0;

async function renewOwnWork() {
  const request = ++ownWorkRequests;
  const part = document.getElementById("own-work");
  if (!part) return;
  const response = await fetch(location.href).catch(() => null);
  const renewed = response && parseHtml(await response.text()).getElementById(part.id);
  if (renewed && request === ownWorkRequests) refill(part, renewed);
}
