// The bar at the top of every view.

import { addressOf } from './address.js';
import { html } from './dom.js';

/** @import { User } from './types.js' */

const PLACES = [
  ['jobs', 'Jobs'],
  ['datasets', 'Datasets'],
  ['new/scan', 'New scan'],
  ['new/rank', 'New ranking'],
];

/**
 * @param {User | null} user
 * @param {string} path The present one
 * @param {() => void} signOut
 */
export function masthead(user, path, signOut) {
  const brand = html(
    'a',
    { class: 'brand', href: addressOf('jobs') },
    html('img', { src: 'static/icon.svg', alt: '' }),
    'locinet',
  );
  if (!user) return brand;
  const links = PLACES.map(([place, label]) =>
    html(
      'a',
      { href: addressOf(place), 'aria-current': (path || 'jobs').startsWith(place) && 'page' },
      label,
    ),
  );
  return [
    brand,
    html('nav', { 'aria-label': 'Main' }, links),
    html(
      'div',
      { class: 'user' },
      html('span', { class: 'quiet' }, user.name),
      html('button', { class: 'small', onclick: signOut }, 'Sign out'),
    ),
  ];
}
