// What an owner does with a dataset or a job: share it, or delete it.

import { addressOf, go } from './address.js';
import { get, send } from './api.js';
import { fieldGroup, labelled, tick, ticked, ticks } from './controls.js';
import { actionButton, confirmed, openDialog } from './dialogs.js';
import { html } from './dom.js';

/** @import { Owned, User, Visit } from './types.js' */
/** @typedef {'job' | 'dataset'} Noun */

const CAUTIONS = {
  job: 'Others then see its results and what was read, but get no access to its datasets.',
  dataset:
    'Others can then use it in their jobs. Who can analyse genotypes or phenotypes can infer them.',
};

/** @param {Owned} record */
export function sharingText({ sharing, groups }) {
  if (sharing === 'groups') return `Shared with ${groups.join(', ')}`;
  return sharing === 'everyone' ? 'Shared with everyone' : 'Private';
}

/**
 * @param {User} user
 * @returns {Promise<string[]>}
 */
async function groupsFor(user) {
  if (!user.admin) return user.groups;
  const { groups } = await get('groups');
  return groups.map((/** @type {{ name: string }} */ group) => group.name);
}

function addressField() {
  const input = html('input', { type: 'text', readonly: true, value: location.href });
  input.onfocus = () => input.select();
  const copy = actionButton('Copy', async () => {
    await navigator.clipboard.writeText(input.value);
    copy.textContent = 'Copied';
  });
  const help = 'It opens what you see now, for those who may see it. It holds no token.';
  // Browsers offer the clipboard only over HTTPS and on loopback.
  return labelled('Address', input, help, isSecureContext && copy);
}

/**
 * @param {Visit} visit
 * @param {Noun} noun
 * @param {Owned} record
 */
async function audienceForm({ user, refresh }, noun, record) {
  const known = [...new Set([...(await groupsFor(user)), ...record.groups])];
  const groups = html(
    'div',
    { class: 'nested' },
    ticks(
      known.map((name) => [name, name]),
      record.groups,
    ),
  );
  const level = (/** @type {string} */ label, /** @type {string} */ value) =>
    tick(label, { type: 'radio', name: 'sharing', value, checked: value === record.sharing });
  const levels = [
    level('Only me', 'private'),
    level('These groups', 'groups'),
    level('Everyone on this server', 'everyone'),
  ];
  groups.onchange = () => levels[1].click();
  const save = async () => {
    const [sharing] = levels.flatMap(ticked);
    const body = sharing === 'groups' ? { sharing, groups: ticked(groups) } : { sharing };
    await send('PATCH', `${noun}s/${record.id}`, { body });
    refresh();
  };
  return [
    fieldGroup(
      'Who may see it',
      levels[0],
      known.length > 0 && [levels[1], groups],
      levels[2],
      html('p', { class: 'help' }, CAUTIONS[noun]),
    ),
    html('div', { class: 'actions' }, actionButton('Save', save, { class: 'primary' })),
  ];
}

/**
 * @param {Visit} visit
 * @param {Noun} noun
 * @param {Owned} record
 */
export function shareButton(visit, noun, record) {
  const open = async () => {
    const audience = record.owner === visit.user.name && (await audienceForm(visit, noun, record));
    openDialog(`Share this ${noun}`, addressField(), audience);
  };
  return actionButton('Share', open, { id: 'share' });
}

/**
 * @param {Noun} noun
 * @param {Owned} record
 * @param {string} consequence
 */
export function deleteButton(noun, record, consequence) {
  return actionButton('Delete', async () => {
    if (!(await confirmed(`Delete this ${noun}?`, consequence, `Delete the ${noun}`))) return;
    await send('DELETE', `${noun}s/${record.id}`);
    go(addressOf(`${noun}s`));
  });
}
