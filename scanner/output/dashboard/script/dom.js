// Build elements. Strings only ever become text nodes, never markup.

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}]/gu;
const LONG_NAME = /\S{16}/;
const AFTER_SEPARATOR = /(?<=[/_])(?=[^/_])|(?<=\w\.)(?=[a-z]{3})/i;

/** Spell out control characters and bidi overrides, which could disguise a name. */
export function printable(text) {
  return text.replace(
    UNPRINTABLE,
    (char) => `\\u${char.codePointAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Let a long name wrap after a slash, an underscore or a dot, and so not inside a word. */
function wrappable(text) {
  if (!LONG_NAME.test(text)) return [text];
  return text
    .split(AFTER_SEPARATOR)
    .flatMap((part, index) => (index ? [document.createElement("wbr"), part] : [part]));
}

/** Replace an element's children. Arrays are flattened; `null` and `false` are left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child == null || child === false) continue;
    const parts = child instanceof Node ? [child] : wrappable(printable(String(child)));
    for (const part of parts) fragment.append(part);
  }
  element.replaceChildren(fragment);
  return element;
}

/** `el("p.dim", "text")` is a paragraph of class `dim`. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, children);
}

/** Set attributes, leaving out those that are `null` or `false`. */
export function attributed(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) element.setAttribute(name, value);
  }
  return element;
}

export const byId = (id) => document.getElementById(id);

/** An id lets the button keep the focus when the view is drawn again. */
export function button(id, text, onClick) {
  const element = attributed(el("button", text), { id, type: "button" });
  element.addEventListener("click", onClick);
  return element;
}

export const option = (value, text = value) => new Option(printable(text), value);
