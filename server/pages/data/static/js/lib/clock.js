// Importing this keeps the page on the arena's time, and gives the body the class "paused"
// for as long as play is.

import { call, events } from "./socket.js";
import { setClock } from "./time.js";

function apply({ now, paused }) {
  setClock(now);
  document.body.classList.toggle("paused", paused);
}

const subscribe = async () => apply(await call("anthill_clock"));

events.addEventListener("clock", ({ detail }) => apply(detail));
await subscribe();
events.addEventListener("connected", subscribe);
