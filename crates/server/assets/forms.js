// Sends forms without leaving the page, so that a refusal loses nothing that was typed.

const NO_ANSWER =
  "The server did not answer, so this may not have arrived. Check your connection, and press the button again.";
const NOT_OUR_ANSWER =
  "Another site answered, so this may not have arrived. Sign in again in a new tab, and press the button again.";

function clearNotice(container) {
  container.querySelector(":scope > .notice[data-passing]")?.remove();
}

function showNotice(container, text, tone = "bad") {
  clearNotice(container);
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  notice.dataset.passing = "";
  notice.role = tone === "bad" ? "alert" : "status";
  container.append(notice);
  return notice;
}

/** Once its session has ended, a sign-on proxy answers with a page of its own, and the status 200. */
function isOurPage(page) {
  return page.querySelector("body[data-drafts]") !== null;
}

/** @returns {Promise<Document | null>} The page that the form leads to. After a refusal, which is shown, it is null. */
async function send(form, button) {
  if (form.ariaBusy === "true") return null;
  form.ariaBusy = "true";
  clearNotice(form);
  let refusal = NO_ANSWER;
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form, button) });
    const page = parseHtml(await response.text());
    if (!response.ok) {
      refusal = page.getElementById("refusal")?.textContent ?? `This was refused, with the status ${response.status}.`;
    } else if (isOurPage(page)) {
      return page;
    } else {
      refusal = NOT_OUR_ANSWER;
    }
  } catch {
    // `refusal` says so already.
  } finally {
    form.ariaBusy = "false";
  }
  showNotice(form, refusal).scrollIntoView({ block: "nearest" });
  return null;
}

/** A form inside an element with `data-part` renews that element, and those marked "always". Other forms keep their text. */
async function savePart(event) {
  const part = event.target.closest("[data-part]");
  if (!part) return;
  event.preventDefault();
  const page = await send(event.target, event.submitter);
  if (!page) return;
  for (const old of [part, ...document.querySelectorAll('[data-part="always"]')]) {
    const renewed = page.getElementById(old.id);
    if (renewed) refill(old, renewed);
  }
  showNotice(part.querySelector("form"), "Saved.", "good");
}
