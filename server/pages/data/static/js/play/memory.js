// The table that this browser last sat down at. The arena forgets a code once its game starts.

const ITEM = "latest table";

const read = () => JSON.parse(localStorage.getItem(ITEM));
const write = (table) => localStorage.setItem(ITEM, JSON.stringify(table));

/** `last` is the person's latest ended game before they sat down, if any. */
export const rememberTable = (code, last) => write({ code, after: last?.game_id });
export const forgetTable = () => localStorage.removeItem(ITEM);

/** Whether `view` is that table's game, and has not been shown before. */
export function claimForTable(view) {
  const table = read();
  if (!table || table.game_id || view?.kind !== "table" || view.game_id === table.after)
    return false;
  write({ ...table, game_id: view.game_id });
  return true;
}

export const codeOf = ({ game_id }) => (read()?.game_id === game_id ? read().code : undefined);
