// Where the scroll and the focus go when the view changes. Back and Forward restore both.
import { byId } from "./dom.js";

const positions = new Map();

const focusable = () => [...document.querySelectorAll("a, button, input, select, summary")];

const folds = () => [...byId("view").querySelectorAll("details")];

/** Name the current step of the history, so that a return to it can be recognised. */
function historyStep() {
  if (!history.state) history.replaceState(Math.random(), "");
  return history.state;
}

let shownStep = historyStep();
// The browser would scroll before the view is drawn, so it is trusted only with a new load.
const restoreScroll = (mode) => () => (history.scrollRestoration = mode);
addEventListener("pageshow", restoreScroll("manual"));
addEventListener("beforeunload", restoreScroll("auto"));

/** Leave the keyboard where it was, or else at the top of the new view. */
function advance(focused) {
  if (focused.isConnected && focused.matches("input, select")) return;
  const twin = byId(focused.id);
  (twin && !twin.disabled ? twin : byId("view")).focus({ preventScroll: true });
  if (!twin) scrollTo(0, 0);
  else if (twin.closest(".pager")) twin.closest(".card").scrollIntoView();
}

export function keepingPosition(drawView) {
  const focused = document.activeElement;
  const opened = folds().map((fold) => fold.open);
  positions.set(shownStep, { top: scrollY, focus: focusable().indexOf(focused), opened });
  const earlier = historyStep() !== shownStep && positions.get(historyStep());
  shownStep = historyStep();
  drawView();
  if (!earlier) return advance(focused);
  folds().forEach((fold, index) => (fold.open = earlier.opened[index]));
  (focusable()[earlier.focus] ?? byId("view")).focus({ preventScroll: true });
  scrollTo(0, earlier.top);
}
