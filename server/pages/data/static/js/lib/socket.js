// The page's one websocket. It reconnects by itself, and sends again what had no reply.

const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 10_000;
const PASSING_TROUBLES = ["unavailable", "rate_limited"];

/** Dispatches the arena's events by name, and "connected". */
export const events = new EventTarget();

/** Where the browser keeps the key of a person who plays. */
export const PLAYER_KEY = "player key";

export class Refusal extends Error {
  constructor({ message, data }) {
    super(message);
    this.reason = data.reason;
    this.data = data;
  }
}

const pending = new Map();
const notice = document.getElementById("connection");
let socket;
let lastId = 0;
let failures = 0;
let silence = null;

/** The method's result, through any outage. Throws `Refusal`. */
export function call(method, params = {}) {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    const text = JSON.stringify({ jsonrpc: "2.0", id, method, params });
    pending.set(id, { text, resolve, reject });
    send(text);
  });
}

function send(text) {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(text);
  // A connection can die without closing, as when a phone changes networks.
  silence ??= setTimeout(reconnect, PATIENCE_MS);
}

function stopWaiting() {
  clearTimeout(silence);
  silence = null;
}

function receive({ id, method, params, result, error }) {
  stopWaiting();
  if (method) events.dispatchEvent(new CustomEvent(method, { detail: params }));
  // An error has no id if the request was too long to read.
  else
    for (const answered of id === null ? [...pending.keys()] : [id])
      settle(answered, result, error);
  // A listener to the event may have made a call, which has started the wait already.
  if (pending.size) silence ??= setTimeout(reconnect, PATIENCE_MS);
}

function settle(id, result, error) {
  const request = pending.get(id);
  if (!request) return;
  if (PASSING_TROUBLES.includes(error?.data.reason)) {
    const refusedOn = socket;
    notice.textContent = "The arena is busy. Trying again…";
    setTimeout(() => socket === refusedOn && send(request.text), pause());
    return;
  }
  pending.delete(id);
  failures = 0;
  notice.textContent = "";
  if (error) request.reject(new Refusal(error));
  else request.resolve(result);
}

/** Ever longer, and uneven, so that a crowd does not come back all at once. */
const pause = () => Math.min(500 * 2 ** failures++, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);

function connect() {
  // The console and a seated person are heard even if their network has all its connections.
  const key = location.pathname === "/arena/play" && localStorage.getItem(PLAYER_KEY);
  const query = key || location.pathname === "/ops" ? "?login" : "";
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws${query}`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = reconnect;
  socket.onopen = () => {
    notice.textContent = "";
    // It must come first. With no id, it gets no reply.
    if (key) socket.send(JSON.stringify({ method: "anthill_login", params: { key } }));
    for (const { text } of pending.values()) send(text);
    events.dispatchEvent(new Event("connected"));
  };
}

function reconnect() {
  stopWaiting();
  socket.onmessage = socket.onclose = null;
  socket.close();
  notice.textContent = "Connection lost. Reconnecting…";
  setTimeout(connect, pause());
}

connect();
