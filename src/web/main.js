// Shows the view that the address names.

import { addressOf, changed, NO_ROW, parse } from './address.js';
import { loadAnalyses } from './analysis.js';
import { get, Problem } from './api.js';
import { datasetsView, datasetView } from './datasets_view.js';
import { closeDialogs } from './dialogs.js';
import { fill, html } from './dom.js';
import { jobForm } from './job_form.js';
import { jobView } from './job_view.js';
import { jobsView } from './jobs_view.js';
import { masthead } from './masthead.js';
import { belongTo, session, signOut, storedToken } from './session.js';
import { signInView } from './sign_in.js';
import { startView } from './start_view.js';
import { usersView, userView } from './users_view.js';
import { failure, pageHeading } from './widgets.js';

/** @import { Content } from './dom.js' */
/** @import { Service, User, Visit } from './types.js' */

/** @type {[RegExp, (visit: Visit, part: string) => Promise<Content>][]} */
const VIEWS = [
  [/^$/, startView],
  [/^jobs$/, jobsView],
  [/^jobs\/(\w+)$/, jobView],
  [/^datasets$/, datasetsView],
  [/^datasets\/(\w+)$/, datasetView],
  [/^new\/(\w+)$/, jobForm],
  [/^users$/, usersView],
  [/^users\/([\w.-]+)$/, userView],
];

const [header, main, footer] = ['header', 'main', 'footer'].map(
  (tag) => /** @type {HTMLElement} */ (document.querySelector(tag)),
);

/** @type {{ service: Service, user: User } | null} */
let known = null;
let leaving = new AbortController();

/** Stops the last view's requests and closes its dialogs. */
function leave() {
  leaving.abort();
  leaving = new AbortController();
  closeDialogs();
  return leaving.signal;
}

/**
 * @param {Content} content
 * @param {boolean} isNewPlace
 */
function present(content, isNewPlace) {
  fill(header, masthead(known, parse().path, signOut));
  fill(main, content);
  main.removeAttribute('aria-busy');
  const heading = main.querySelector('h1');
  document.title = `${heading?.textContent} · locinet`;
  if (isNewPlace) scrollTo(0, 0);
  if (isNewPlace || !main.contains(document.activeElement)) heading?.focus({ preventScroll: true });
}

function askForToken(wasRefused = false) {
  leave();
  known = null;
  present(
    signInView(wasRefused, () => show(true)),
    true,
  );
  main.querySelector('input')?.focus();
}

/** @param {Error} error */
function errorView(error) {
  const home = html('a', { class: 'button', href: addressOf('jobs') }, 'Go to your jobs');
  if (error instanceof Problem && error.status === 404)
    return pageHeading(
      'Nothing is here',
      'It may have been deleted, or its owner has not shared it with you.',
      home,
    );
  // A browser does not ask again for a module that failed to load, until the page is reloaded.
  const onclick = () => (known ? show(true) : location.reload());
  const retry = html('button', { onclick }, 'Try again');
  return [
    pageHeading('Something went wrong', null, retry, home),
    failure('This could not be loaded', error.message),
  ];
}

/** @param {AbortSignal} signal */
async function view(signal) {
  if (!known) {
    const [service, user] = await Promise.all([
      get('service-info', { signal }),
      get('me', { signal }),
    ]);
    await loadAnalyses(service);
    signal.throwIfAborted();
    belongTo(user.name);
    known = { service, user };
    fill(footer, `locinet ${service.version}`);
  }
  const { path, query } = parse();
  const refresh = () => signal.aborted || show(false);
  for (const [pattern, make] of VIEWS) {
    const match = pattern.exec(path);
    if (match) return make({ ...known, query, signal, refresh }, match[1]);
  }
  throw new Problem(404);
}

/** @param {boolean} isNewPlace */
async function show(isNewPlace) {
  if (!storedToken()) return askForToken();
  const signal = leave();
  main.setAttribute('aria-busy', 'true');
  const content = await view(signal).catch(errorView);
  if (!signal.aborted) present(content, isNewPlace);
}

addEventListener('hashchange', ({ oldURL }) => {
  const before = new URL(oldURL).hash;
  // A row's detail opens over the view, which stays as it is.
  if (changed(NO_ROW, before) !== changed(NO_ROW)) show(parse(before).path !== parse().path);
});
session.addEventListener('end', () => askForToken(true));
show(true);
