// Group, count and remember.

/** Group in order of first appearance. An item joins the group of each of its keys. */
export function groupBy(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (group) group.push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}

export const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

export const count = (items, test) => sum(items, (item) => (test(item) ? 1 : 0));

export const distinct = (values) => [...new Set(values)];

export const largestFirst = (items, sizeOf) => [...items].sort((a, b) => sizeOf(b) - sizeOf(a));

/** Put off some work until its result is needed, and do it again only if `keyOf()` changes. */
export function lazy(compute, keyOf = () => "") {
  let key, result;
  return () => {
    const now = keyOf();
    if (now !== key) [key, result] = [now, compute()];
    return result;
  };
}
