// Asks for a token.

import { get, Problem } from './api.js';
import { labelled, tick, ticked } from './controls.js';
import { whileBusy } from './dialogs.js';
import { html } from './dom.js';
import { storeToken } from './session.js';
import { failInto, failure } from './widgets.js';

/** @param {string} token */
async function check(token) {
  const refusal = new Error(
    'The server does not know this token. It may be mistyped, revoked or expired.',
  );
  if (!/^[!-~]+$/.test(token)) throw refusal; // it could not stand in a header
  await get('me', { token }).catch((error) => {
    throw error instanceof Problem && error.status === 401 ? refusal : error;
  });
}

/**
 * @param {boolean} wasRefused Whether the server has just stopped taking the last token
 * @param {() => void} onSignedIn
 */
export function signInView(wasRefused, onSignedIn) {
  // Without a name, the token is no part of anything that the browser itself could submit.
  const input = html('input', {
    type: 'password',
    id: 'token',
    required: true,
    autocomplete: 'current-password',
  });
  const lasting = tick('Stay signed in on this computer', {});
  const button = html('button', { class: 'primary' }, 'Sign in');
  const area = html(
    'div',
    {},
    wasRefused &&
      failure(
        'You have been signed out',
        'Your token was revoked or has expired. Sign in with a new one to go on from here.',
      ),
  );
  const signIn = async () => {
    const token = input.value.trim();
    await check(token);
    storeToken(token, ticked(lasting).length > 0);
    onSignedIn();
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    whileBusy(button, signIn).catch(failInto(area, 'You could not be signed in'));
  };
  const help =
    'This server’s administrator gives you one. The administrator’s own is in the file admin.token of the state folder.';
  return html(
    'form',
    { class: 'card sign-in', onsubmit },
    html('h1', {}, 'Sign in'),
    html(
      'p',
      { class: 'quiet' },
      'locinet finds the network neighborhoods associated with a trait, and the pathways behind a list of variants.',
    ),
    area,
    labelled('Token', input, help),
    lasting,
    button,
  );
}
