export const number = (value) => value.toLocaleString("en").replace("-", "−");
/** For where there is little room: 12,500 becomes "13K". */
export const short = (value) =>
  value.toLocaleString("en", { notation: "compact" }).replace("-", "−");
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
/** As `signed`, but 0 has a sign too, which sets points apart from an amount beside them. */
export const gain = (points) => (points ? signed(points) : "+0");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** "cover_up" becomes "Cover up". */
export const label = (id) => id[0].toUpperCase() + id.slice(1).replace(/[_-]/g, " ");

export const joined = (parts, separator) =>
  parts.flatMap((part, place) => (place ? [separator, part] : [part]));

/** "A, B and C". */
export const listed = (parts) =>
  parts.length < 2 ? parts : [joined(parts.slice(0, -1), ", "), " and ", parts.at(-1)];

/** The parts that are there, with dots between them. */
export const dotted = (...parts) => joined(parts.filter(Boolean), " · ");
