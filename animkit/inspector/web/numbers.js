export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const fixed = (value, decimals = 3) => Number.isNaN(value) ? "–" : value.toFixed(decimals);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((digit) => digit * power >= size) ?? 10);
}

/** How many of the sorted items have a key of at most `limit`. */
export function countUpTo(items, limit, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
