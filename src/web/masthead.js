// The bar at the top of every view.

import { addressOf } from './address.js';
import { html } from './dom.js';

/** @import { Service, User } from './types.js' */

const PLACES = [
  ['', 'Start'],
  ['jobs', 'Jobs'],
  ['datasets', 'Datasets'],
];

/**
 * @param {{ service: Service, user: User } | null} known Null until signed in
 * @param {string} path The present one
 * @param {() => void} signOut
 */
export function masthead(known, path, signOut) {
  const brand = html(
    'a',
    { class: 'brand', href: addressOf('') },
    html('img', { src: 'static/web/icon.svg', alt: '' }),
    'locinet',
  );
  if (!known) return brand;
  const places = known.user.admin ? [...PLACES, ['users', 'Users']] : PLACES;
  const links = places.map(([place, label]) =>
    html(
      'a',
      {
        href: addressOf(place),
        'aria-current': path.split('/')[0] === place && 'page',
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
