import { call } from "./socket.js";
import { setClock } from "./time.js";

/** The lobby, from which the page also learns the time, and whether play is paused. */
export async function readLobby() {
  const lobby = await call("anthill_lobby");
  setClock(lobby.now);
  document.body.classList.toggle("paused", lobby.paused);
  return lobby;
}
