// The page's whole state lives in the URL's hash, so any view can be linked and Back works.
import { lazy } from "./collections.js";
import { attributed, el } from "./dom.js";

export const route = lazy(
  () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
  () => location.hash,
);

/** The scope goes into every link that doesn't set it. A view is named, as `#` alone scrolls. */
export function hashOf(state) {
  const { owner, hide } = route();
  const whole = { view: "overview", owner, hide, ...state };
  return `#${new URLSearchParams(Object.entries(whole).filter(([, value]) => value))}`;
}

/** Change part of the state. Any change but a turn of the page goes back to the first page. */
export function update(changes, { replace = false } = {}) {
  const hash = hashOf({ ...route(), page: "", ...changes });
  if (replace) {
    history.replaceState(history.state, "", hash);
    dispatchEvent(new HashChangeEvent("hashchange"));
  } else location.hash = hash;
}

export const link = (state, ...children) => attributed(el("a", children), { href: hashOf(state) });
