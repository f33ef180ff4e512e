export const number = (value) => value.toLocaleString("en").replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** "cover_up" becomes "Cover up". */
export const label = (id) => id[0].toUpperCase() + id.slice(1).replace(/[_-]/g, " ");

export const joined = (parts, separator) =>
  parts.flatMap((part, place) => (place ? [separator, part] : [part]));

/** The parts that are there, with dots between them. */
export const dotted = (...parts) => joined(parts.filter(Boolean), " · ");
