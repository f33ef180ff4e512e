// The game that this browser last joined, so that it is shown even if the person never gets a turn.
// A table's code is kept too, as the arena forgets it once the game starts.

const ITEM = "latest join";

const read = () => JSON.parse(localStorage.getItem(ITEM));
const write = (join) => localStorage.setItem(ITEM, JSON.stringify(join));

/** `newest` is the person's newest game before they joined, if any. */
export const rememberJoin = (code, newest) => write({ code, after: newest?.game_id });

/** Whether the person's `newest` game is the one that they joined, and has not been shown before. */
export function claim(newest) {
  const join = read();
  if (!join || join.game_id || !newest || newest.game_id === join.after) return false;
  write({ ...join, game_id: newest.game_id });
  return true;
}

export const codeOf = ({ game_id }) => (read()?.game_id === game_id ? read().code : undefined);
