// The bar at the top of every view.

import { addressOf } from './address.js';
import { offeredTypes } from './analysis.js';
import { html } from './dom.js';
import { nounOf } from './words.js';

/** @import { Service, User } from './types.js' */

/** @param {Service} service */
function places(service) {
  return [
    ['jobs', 'Jobs'],
    ['datasets', 'Datasets'],
    ...offeredTypes(service).map(({ name }) => [
      `new/${name}`,
      `New ${nounOf(name).toLowerCase()}`,
    ]),
  ];
}

/**
 * @param {{ service: Service, user: User } | null} known Null until signed in
 * @param {string} path The present one
 * @param {() => void} signOut
 */
export function masthead(known, path, signOut) {
  const brand = html(
    'a',
    { class: 'brand', href: addressOf('jobs') },
    html('img', { src: 'static/web/icon.svg', alt: '' }),
    'locinet',
  );
  if (!known) return brand;
  const links = places(known.service).map(([place, label]) =>
    html(
      'a',
      {
        href: addressOf(place),
        'aria-current': `${path || 'jobs'}/`.startsWith(`${place}/`) && 'page',
      },
      label,
    ),
  );
  return [
    brand,
    html('nav', { 'aria-label': 'Main' }, links),
    html(
      'div',
      { class: 'user' },
      html('span', { class: 'quiet' }, known.user.name),
      html('button', { class: 'small', onclick: signOut }, 'Sign out'),
    ),
  ];
}
