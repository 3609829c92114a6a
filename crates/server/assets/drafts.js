// Keeps what is typed in this browser. Its storage may be full or turned off, and then there are just no drafts.

const draftPrefix = document.body.dataset.drafts;

function readDraft(name) {
  try {
    return JSON.parse(localStorage.getItem(draftPrefix + name));
  } catch {
    return null;
  }
}

/** @returns {boolean} Whether it was kept. */
function writeDraft(name, value) {
  try {
    localStorage.setItem(draftPrefix + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The next person at a shared computer must not find them. */
function removeDrafts() {
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(draftPrefix)) localStorage.removeItem(key);
    }
  } catch {
    // Then there are none.
  }
}
