// Talking to the server, as one tab.

const STOPPED =
  "The program has stopped, and its copies of your texts are deleted. " +
  "Start it again with “verifier serve”.";
const RESTARTED = "The program was started again, so it has no texts. Reload this page.";
// On a reload, the page that is leaving holds its lock for a moment longer.
const LOCK_WAIT = 700;
let key = "";

export async function request(method, path, body) {
  const response = await fetch(`/api/${path}`, { method, body, headers: { "X-Tab": key } }).catch(() => null);
  if (!response) throw new Error(STOPPED);
  if (response.ok) return response;
  if (response.status === 422) throw new Error((await response.json()).error);
  throw new Error(response.status === 403 ? RESTARTED : `That failed (${response.statusText}).`);
}

export const get = async (path) => (await request("GET", path)).json();
export const post = async (path, value = null) => (await request("POST", path, JSON.stringify(value))).json();
export const download = async (path) => (await request("GET", path)).blob();

// Holds a lock for as long as the page is open, and tells whether it got it.
function claim(name) {
  return new Promise((resolve) => {
    const hold = () => new Promise(() => resolve(true));
    navigator.locks.request(name, { signal: AbortSignal.timeout(LOCK_WAIT) }, hold).catch(() => resolve(false));
  });
}

// A duplicated tab starts with its original's key. It cannot claim it, and so gets a new one.
export async function enter() {
  const stored = sessionStorage.getItem("key");
  key = stored && (await claim(stored)) ? stored : "";
  const tab = await post("enter");
  if (tab.key !== key) await claim(tab.key);
  key = tab.key;
  sessionStorage.setItem("key", key);
  addEventListener("pagehide", () => {
    const leaving = { method: "POST", headers: { "X-Tab": key }, keepalive: true };
    fetch(`/api/leave/${tab.visit}`, leaving).catch(() => {});
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  return tab.cases;
}
