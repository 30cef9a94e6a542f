// Build elements. Strings only ever become text nodes, never markup.

const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}]/gu;

/** Spell out control characters and bidi overrides, which could disguise a name. */
export function printable(text) {
  return text.replace(
    UNPRINTABLE,
    (char) => `\\u${char.codePointAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Replace an element's children. Arrays are flattened; `null` and `false` are left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child == null || child === false) continue;
    fragment.append(child instanceof Node ? child : printable(String(child)));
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
