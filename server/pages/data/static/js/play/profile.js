// The visitor's profile. It is made at their first game, and this browser keeps its key.

import { call, PLAYER_KEY } from "../lib/socket.js";

export const hasProfile = () => localStorage.getItem(PLAYER_KEY) !== null;

/** Call a player's method. A key that the arena does not know is forgotten, and the call throws. */
export async function send(method, params) {
  try {
    return await call(method, { ...params, key: localStorage.getItem(PLAYER_KEY) ?? undefined });
  } catch (error) {
    if (error.reason === "unauthorized") localStorage.removeItem(PLAYER_KEY);
    throw error;
  }
}

export async function ensureProfile() {
  if (hasProfile()) return;
  const { key } = await call("anthill_profile_create", { person: true });
  localStorage.setItem(PLAYER_KEY, key);
}
