// The dialog. Each view that is opened in it is a step in the browser's history, so that Back leaves that view alone.

/**
 * @typedef {object} View
 * @property {() => {title: Content, lead: Content, body: Content}} draw
 * @property {(step: 1 | -1) => View | null} neighbour For Next and Previous.
 * @property {() => void} [onClose] Puts the focus somewhere better than where it was.
 */

/** @type {HTMLDialogElement} */
const dialog = byId("details");

const dialogState = {
  /** @type {View[]} Those after `depth` are what Forward would show. */
  trail: [],
  /** How many views are open, one on top of the other. */
  depth: 0,
};

function startDialog() {
  // After a reload, the history remembers views that are gone.
  history.replaceState(null, "");
  history.scrollRestoration = "manual";
  window.addEventListener("popstate", followHistory);
  byId("back").onclick = () => history.back();
  byId("previous").onclick = () => stepToNeighbour(-1);
  byId("next").onclick = () => stepToNeighbour(1);
  byId("close").onclick = closeDialog;
  dialog.addEventListener("close", onDialogClosed);
  dialog.addEventListener("mousedown", closeOnBackdrop);
  dialog.addEventListener("keydown", onDialogKey);
}

function closeOnBackdrop(event) {
  // Only the backdrop is the dialog itself: its children cover the rest.
  if (event.target !== dialog) return;
  // The press would take the focus away again.
  event.preventDefault();
  closeDialog();
}

function onDialogKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") closeDialog();
  if (event.key === "j") stepToNeighbour(1);
  if (event.key === "k") stepToNeighbour(-1);
}

/** The browser may close the dialog by itself, as for a phone's back gesture. */
function onDialogClosed() {
  if (!dialog.open) closeDialog();
}

/** @param {View} view */
function openView(view) {
  dialogState.trail.splice(dialogState.depth, Infinity, view);
  dialogState.depth += 1;
  history.pushState({ depth: dialogState.depth }, "");
  drawTopView();
}

function stepToNeighbour(step) {
  const neighbour = topView().neighbour(step);
  if (!neighbour) return;
  dialogState.trail[dialogState.depth - 1] = neighbour;
  drawTopView();
}

function closeDialog() {
  const steps = dialogState.depth;
  if (steps === 0) return;
  hideDialog();
  history.go(-steps);
}

function followHistory(event) {
  const depth = Math.min(event.state?.depth ?? 0, dialogState.trail.length);
  if (depth === dialogState.depth) return;
  if (depth === 0) {
    hideDialog();
    return;
  }
  dialogState.depth = depth;
  drawTopView();
}

function hideDialog() {
  dialogState.depth = 0;
  dialog.close();
  dialogState.trail[0].onClose?.();
}

function topView() {
  return dialogState.trail[dialogState.depth - 1];
}

function drawTopView() {
  const view = topView();
  const { title, lead, body } = view.draw();
  const isStepping = dialog.open && [byId("previous"), byId("next")].includes(document.activeElement);
  fill(byId("details-title"), title);
  fill(byId("details-lead"), lead);
  fill(byId("details-body"), body);
  byId("back").hidden = dialogState.depth < 2;
  // A button that is really disabled would lose the focus.
  byId("previous").setAttribute("aria-disabled", !view.neighbour(-1));
  byId("next").setAttribute("aria-disabled", !view.neighbour(1));

  if (!dialog.open) dialog.showModal();
  if (!isStepping) byId("details-body").focus();
  byId("details-body").scrollTop = 0;
  byId("details-body").querySelector(".chosen")?.scrollIntoView();
}
