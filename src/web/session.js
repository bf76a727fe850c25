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

export function forgetToken() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

export function endSession() {
  forgetToken();
  session.dispatchEvent(new Event('end'));
}
