// For administrators: the users with their groups and quotas, and one user with their tokens.

import { addressOf, go } from './address.js';
import { get, post, send } from './api.js';
import { copyField, labelled, tick } from './controls.js';
import { actionButton, confirmed, formDialog, openDialog } from './dialogs.js';
import { html } from './dom.js';
import { bytesText, countText, timeText } from './format.js';
import { table } from './table.js';
import { parseList, parseNumber } from './typed_values.js';
import { card, emptyState, factList, pageHeading } from './widgets.js';

/** @import { Attributes } from './dom.js' */
/** @import { TableColumn } from './table.js' */
/** @import { Json, Token, User, Visit } from './types.js' */

const FIRST_USER = 'admin'; // who cannot be disabled, demoted or deleted
const NAME_RULE = 'Letters from A to Z, digits, dots, hyphens and underscores';

/** @param {string} name */
function userLink(name) {
  return html('a', { href: addressOf(`users/${name}`) }, name);
}

/** @param {User} user */
function roleText({ admin, disabled }) {
  return (admin ? 'Administrator' : 'User') + (disabled ? ', disabled' : '');
}

/** @param {User} user */
function diskText({ usage, quotas: { disk_mb } }) {
  return bytesText(usage.disk_bytes) + (disk_mb === null ? '' : ` of ${bytesText(1e6 * disk_mb)}`);
}

/** @param {User} user */
function queueText({ usage, quotas: { queued_jobs } }) {
  const most = queued_jobs === null ? '' : ` of ${countText(queued_jobs)}`;
  return countText(usage.queued_jobs) + most;
}

/** @type {TableColumn<User>[]} */
const USER_COLUMNS = [
  { heading: 'Name', look: 'text', cell: ({ name }) => userLink(name) },
  { heading: 'Role', look: 'snug', cell: roleText },
  { heading: 'Groups', look: 'text minor', cell: ({ groups }) => groups.join(', ') },
  { heading: 'Disk', look: 'text', cell: diskText },
  { heading: 'Queued jobs', look: 'minor', cell: queueText },
];

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {string} [help]
 */
function textField(label, attributes, help) {
  const usual = { type: 'text', spellcheck: 'false', autocomplete: 'off' };
  return labelled(label, html('input', { ...usual, ...attributes }), help);
}

/**
 * Null for an empty field.
 * @param {string} text
 * @param {string} label
 */
function wholeNumber(text, label) {
  const number = text.trim() ? parseNumber(text.trim(), 'integer') : null;
  if (number === null || (Number.isInteger(number) && Number(number) >= 0)) return number;
  throw new Error(`${label} must be a whole number, or empty.`);
}

/** @param {Pick<User, 'name' | 'admin' | 'groups' | 'quotas'>} user */
function rightsFields({ name, admin, groups, quotas }) {
  const noLimit = { placeholder: 'No limit' };
  return [
    textField(
      'Groups',
      { name: 'groups', value: groups.join(', ') },
      'With commas between. A new name makes a new group.',
    ),
    textField('Disk quota (MB)', { name: 'disk_mb', value: quotas.disk_mb, ...noLimit }),
    textField('Most queued jobs', { name: 'queued_jobs', value: quotas.queued_jobs, ...noLimit }),
    tick('Administrator', { name: 'admin', checked: admin, disabled: name === FIRST_USER }),
  ];
}

/** @param {Record<string, string>} values */
function rightsOf({ groups, disk_mb, queued_jobs, admin }) {
  return {
    groups: parseList(groups),
    disk_mb: wholeNumber(disk_mb, 'The disk quota'),
    queued_jobs: wholeNumber(queued_jobs, 'The number of queued jobs'),
    admin: Boolean(admin),
  };
}

function expiryField() {
  return textField('Days until the token expires', { name: 'days', placeholder: 'Never' });
}

/** @param {Record<string, string>} values */
function expiryOf({ days }) {
  return { expires_in_days: wholeNumber(days, 'The number of days') ?? undefined };
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {string} token
 */
function showToken({ signal, refresh }, name, token) {
  const help = 'Copy it now. The server keeps only its hash, and cannot show it again.';
  const done = html('button', { class: 'primary', onclick: () => dialog.close() }, 'Done');
  const dialog = openDialog(
    `The token of ${name}`,
    copyField('New token', token, help),
    html('div', { class: 'actions' }, done),
  );
  dialog.addEventListener('close', refresh, { signal });
}

/** @param {Visit} visit */
function addUser(visit) {
  const { user_disk_mb, user_queued_jobs } = visit.service.limits;
  const quotas = { disk_mb: user_disk_mb, queued_jobs: user_queued_jobs };
  const fields = [
    textField('Name', { name: 'name', required: true, autofocus: true }, NAME_RULE),
    ...rightsFields({ name: '', admin: false, groups: [], quotas }),
    expiryField(),
  ];
  formDialog('Add a user', fields, 'Add', async (values) => {
    const body = { name: values.name.trim(), ...rightsOf(values), ...expiryOf(values) };
    const { name, token } = await post('users', { body });
    showToken(visit, name, token);
  });
}

/** @param {User[]} users */
function groupTable(users) {
  const groups = [...new Set(users.flatMap((user) => user.groups))].sort();
  if (groups.length === 0)
    return emptyState('No groups yet', 'A group exists once a user is in it. Edit a user.');
  const members = (/** @type {string} */ group) =>
    users
      .filter((user) => user.groups.includes(group))
      .flatMap(({ name }, index) => [index > 0 && ', ', userLink(name)]);
  const columns = [
    { heading: 'Group', look: 'text', cell: (/** @type {string} */ group) => group },
    { heading: 'Members', look: 'text', cell: members },
  ];
  return table('Groups', columns, groups);
}

/** @param {Visit} visit */
export async function usersView(visit) {
  /** @type {{ users: User[] }} */
  const { users } = await get('users', { signal: visit.signal });
  const onclick = () => addUser(visit);
  return [
    pageHeading(
      'Users',
      'Who may sign in, whom they can share with, and how much they may store.',
      html('button', { id: 'add', class: 'primary', onclick }, 'Add a user'),
    ),
    html('section', { class: 'card' }, table('Users', USER_COLUMNS, users)),
    card('Groups', groupTable(users)),
  ];
}

/**
 * Sends only what was changed, so as not to undo another administrator's change.
 * @param {Visit} visit
 * @param {string} name
 */
async function editUser({ signal, refresh }, name) {
  /** @type {User} */
  const user = await get(`users/${name}`, { signal });
  const isFixed = name === FIRST_USER;
  const fields = [
    ...rightsFields(user),
    tick('Disabled: their tokens fail, and what they shared stays', {
      name: 'disabled',
      checked: user.disabled,
      disabled: isFixed,
    }),
  ];
  formDialog(`Edit ${name}`, fields, 'Save', async (values) => {
    /** @type {Json} */
    const before = { ...user, ...user.quotas };
    const after = { ...rightsOf(values), disabled: Boolean(values.disabled) };
    after.admin ||= isFixed;
    const changes = Object.entries(after).filter(
      ([key, value]) => String(value) !== String(before[key]),
    );
    if (changes.length > 0)
      await send('PATCH', `users/${name}`, { body: Object.fromEntries(changes) });
    refresh();
  });
}

/** @param {string} name */
async function deleteUser(name) {
  const consequence = 'Their tokens end. A user who owns datasets or jobs can only be disabled.';
  if (!(await confirmed(`Delete ${name}?`, consequence, 'Delete the user'))) return;
  await send('DELETE', `users/${name}`);
  go(addressOf('users'));
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
function addToken(visit, name) {
  const label = textField('Label', { name: 'label', autofocus: true }, 'Such as where it is used');
  formDialog(`Add a token for ${name}`, [label, expiryField()], 'Add', async (values) => {
    const body = { label: values.label.trim(), ...expiryOf(values) };
    showToken(visit, name, (await post(`users/${name}/tokens`, { body })).token);
  });
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {Token[]} tokens
 */
function tokenTable({ user, refresh }, name, tokens) {
  if (tokens.length === 0) return emptyState('No tokens', `Without one, ${name} cannot sign in.`);
  const titleOf = (/** @type {Token} */ { id, label }) => label || `Token ${id.slice(0, 6)}`;
  const consequence =
    'It stops working at once.' +
    (name === user.name ? ' If you signed in with it, you are signed out.' : '');
  const revokeButton = (/** @type {Token} */ token) => {
    const revoke = async () => {
      if (!(await confirmed(`Revoke “${titleOf(token)}”?`, consequence, 'Revoke the token')))
        return;
      await send('DELETE', `users/${name}/tokens/${token.id}`);
      refresh();
    };
    const attributes = { class: 'small', 'aria-label': `Revoke ${titleOf(token)}` };
    return actionButton('Revoke', revoke, attributes);
  };
  /** @type {TableColumn<Token>[]} */
  const columns = [
    { heading: 'Label', look: 'text', cell: titleOf },
    { heading: 'Made', look: 'minor', cell: ({ created_at }) => timeText(created_at) },
    {
      heading: 'Expires',
      look: 'text',
      cell: ({ expires_at: at }) => (at ? timeText(at) : 'Never'),
    },
    { heading: 'Action', look: 'snug', cell: revokeButton },
  ];
  return table('Tokens', columns, tokens);
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
export async function userView(visit, name) {
  /** @type {[User, { tokens: Token[] }]} */
  const [user, { tokens }] = await Promise.all([
    get(`users/${name}`, { signal: visit.signal }),
    get(`users/${name}/tokens`, { signal: visit.signal }),
  ]);
  const onclick = () => addToken(visit, name);
  return [
    pageHeading(
      name,
      `${roleText(user)} · added ${timeText(user.created_at)}`,
      actionButton('Edit', () => editUser(visit, name), { id: 'edit' }),
      name !== FIRST_USER && actionButton('Delete', () => deleteUser(name)),
    ),
    card(
      'Groups and quotas',
      factList([
        ['Groups', user.groups.join(', ') || 'None'],
        ['Disk', diskText(user)],
        ['Queued jobs', queueText(user)],
      ]),
    ),
    card(
      'Tokens',
      tokenTable(visit, name, tokens),
      html('div', { class: 'actions' }, html('button', { id: 'add', onclick }, 'Add a token')),
    ),
  ];
}
