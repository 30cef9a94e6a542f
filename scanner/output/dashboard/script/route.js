// The page's whole state lives in the URL's hash, so any view can be linked and Back works.
import { attributed, el } from "./dom.js";

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hashOf(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

/** Change part of the state. Any change but a turn of the page goes back to the first page. */
export function update(changes, { replace = false } = {}) {
  const hash = hashOf({ ...route(), page: "", ...changes });
  if (replace) location.replace(hash);
  else location.hash = hash;
}

export const link = (state, ...children) => attributed(el("a", children), { href: hashOf(state) });
