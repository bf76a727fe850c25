// Keeps the token, for this tab or for this browser if the user asks, and what the user has typed.
//
// A *sitting* lasts from the browser's first sign-in to a sign-out in any tab. What a tab keeps is
// marked with it, and so ends too if the tab was asleep, closed or on another site at the time.

// Several servers may share an origin behind a proxy.
const PREFIX = `locinet ${location.pathname} `;
const TOKEN = `locinet token ${location.pathname}`;
const SITTING = `${PREFIX}sitting`;
const OWNER = `${PREFIX}owner`;
const KEPT = `${PREFIX}kept `;

/** @type {Map<string, string>} What is too large for the tab's storage lasts until a reload. */
const overflow = new Map();

/** Sends `end` when the server no longer takes the token. */
export const session = new EventTarget();

/** @param {string} prefix */
function forgetAll(prefix) {
  overflow.clear();
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith(prefix)) sessionStorage.removeItem(key);
}

/** Returns whether the tab held anything of a sitting that has ended. */
function leaveEndedSitting() {
  const own = sessionStorage.getItem(SITTING);
  if (own === null || own === localStorage.getItem(SITTING)) return false;
  sessionStorage.removeItem(TOKEN);
  forgetAll(PREFIX);
  return true;
}

export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function joinSitting() {
  const sitting = localStorage.getItem(SITTING) ?? randomKey();
  localStorage.setItem(SITTING, sitting);
  sessionStorage.setItem(SITTING, sitting);
}

export function storedToken() {
  return sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);
}

/**
 * @param {string} token
 * @param {boolean} isLasting
 */
export function storeToken(token, isLasting) {
  joinSitting();
  (isLasting ? localStorage : sessionStorage).setItem(TOKEN, token);
}

/**
 * Says whose the token is. What the tab has kept for anyone else is forgotten.
 * @param {string} name
 */
export function belongTo(name) {
  joinSitting();
  if (sessionStorage.getItem(OWNER) !== name) forgetAll(KEPT);
  sessionStorage.setItem(OWNER, name);
}

/**
 * Keeps a value in this tab until its user signs out or another signs in. Null forgets it.
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  overflow.delete(key);
  sessionStorage.removeItem(KEPT + key);
  if (value === null) return;
  const text = JSON.stringify(value);
  try {
    sessionStorage.setItem(KEPT + key, text);
  } catch {
    overflow.set(key, text);
  }
}

/** @param {string} key */
export function kept(key) {
  return JSON.parse(overflow.get(key) ?? sessionStorage.getItem(KEPT + key) ?? 'null');
}

function forgetToken() {
  sessionStorage.removeItem(TOKEN);
  localStorage.removeItem(TOKEN);
}

/** @param {string | null} token The refused one. A late answer may refuse an earlier user's. */
export function endSession(token) {
  if (token !== storedToken()) return;
  forgetToken();
  session.dispatchEvent(new Event('end'));
}

/** Reloading leaves nothing of this user's in memory for the next. */
export function signOut() {
  forgetToken();
  forgetAll(PREFIX);
  localStorage.removeItem(SITTING);
  location.reload();
}

leaveEndedSitting();
addEventListener('pageshow', () => leaveEndedSitting() && location.reload());
addEventListener('storage', ({ key }) => {
  const sharesToken = key === TOKEN && sessionStorage.getItem(TOKEN) === null;
  if (leaveEndedSitting() || sharesToken) location.reload();
});
