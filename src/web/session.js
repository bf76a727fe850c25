// Keeps the token: for this tab, or for this browser if the user asks.

// Several servers may share an origin behind a proxy.
const KEY = `locinet token ${location.pathname}`;

/** Sends `end` when the server no longer takes the token. */
export const session = new EventTarget();

export function storedToken() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

/**
 * @param {string} token
 * @param {boolean} isLasting
 */
export function storeToken(token, isLasting) {
  (isLasting ? localStorage : sessionStorage).setItem(KEY, token);
}

function forgetToken() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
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
  location.reload();
}

// Another tab has signed out or in, and this one shares its token.
addEventListener('storage', ({ key }) => {
  if (key === KEY && sessionStorage.getItem(KEY) === null) location.reload();
});
