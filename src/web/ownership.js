// What an owner does with a dataset or a job: share, rename or delete it. Each dialog starts from
// the record as it is when the dialog opens.

import { addressOf, go } from './address.js';
import { get, send } from './api.js';
import {
  buildField,
  choicesOf,
  copyField,
  fieldGroup,
  labelled,
  nameInput,
  tick,
  ticked,
  ticks,
} from './controls.js';
import { actionButton, confirmed, formDialog, openDialog } from './dialogs.js';
import { html } from './dom.js';
import { notice } from './widgets.js';
import { jobTitle } from './words.js';

/** @import { Dataset, Job, Owned, User, Visit } from './types.js' */

const KINDS_WITH_SAMPLES = ['genotypes', 'table'];

/** @param {Job | Dataset} record */
function nounOfRecord(record) {
  return 'kind' in record ? 'dataset' : 'job';
}

/** @param {Job | Dataset} record */
function pathOf(record) {
  return `${nounOfRecord(record)}s/${record.id}`;
}

/** @param {Job | Dataset} record */
function titleOf(record) {
  return 'kind' in record ? record.name : jobTitle(record);
}

/** @param {Owned} record */
export function sharingText({ sharing, groups }) {
  if (sharing === 'groups') return `Shared with ${groups.join(', ')}`;
  return sharing === 'everyone' ? 'Shared with everyone' : 'Private';
}

/** @param {Job | Dataset} record */
function holdsSamples(record) {
  return 'kind' in record && KINDS_WITH_SAMPLES.includes(record.kind);
}

/** @param {Job | Dataset} record */
function caution(record) {
  if (holdsSamples(record))
    return notice(
      'warning',
      'Sharing this discloses it',
      'Whoever may analyse these data can recover them, sample by sample, from the results of ' +
        'their own jobs. Share them only with those to whom you could hand the files.',
    );
  const text =
    'kind' in record
      ? 'Others can then use it in their jobs.'
      : 'Others then see its results and what was read, but get no access to its datasets.';
  return html('p', { class: 'help' }, text);
}

/**
 * @param {Job | Dataset} record
 * @param {User} user
 * @param {string[]} offered The groups that the user may share with
 */
function audienceField(record, user, offered) {
  const known = [...new Set([...offered, ...record.groups])];
  const groups = html('div', { class: 'nested' }, ticks(choicesOf(known), record.groups));
  const level = (/** @type {string} */ label, /** @type {string} */ value) =>
    tick(label, { type: 'radio', name: 'sharing', value, checked: value === record.sharing });
  const levels = [
    level('Only me', 'private'),
    level('These groups', 'groups'),
    level('Everyone on this server', 'everyone'),
  ];
  groups.onchange = () => levels[ticked(groups).length > 0 ? 1 : 0].click();
  const mayOpen = user.admin || !holdsSamples(record) || record.sharing === 'everyone';
  const node = fieldGroup(
    'Who may see it',
    levels[0],
    known.length > 0 && [levels[1], groups],
    mayOpen
      ? levels[2]
      : html('p', { class: 'help' }, 'Only an administrator can open it to everyone.'),
  );
  const value = () => {
    const [sharing] = levels.flatMap(ticked);
    if (sharing !== 'groups') return { sharing };
    if (ticked(groups).length === 0) throw new Error('Tick a group, or choose “Only me”.');
    return { sharing, groups: ticked(groups) };
  };
  return { node, value };
}

/** @param {AbortSignal} signal */
async function allGroups(signal) {
  /** @type {{ groups: { name: string }[] }} */
  const { groups } = await get('groups', { signal });
  return groups.map(({ name }) => name);
}

/**
 * @param {Visit} visit
 * @param {Job | Dataset} shown
 */
export function shareButton({ signal, refresh }, shown) {
  const open = async () => {
    /** @type {[Job | Dataset, User]} */
    const [record, user] = await Promise.all([
      get(pathOf(shown), { signal }),
      get('me', { signal }),
    ]);
    const title = `Share “${titleOf(record)}”`;
    const help = 'It opens what you see now, for those who may see it. It holds no token.';
    const address = copyField('Address', location.href, help);
    if (record.owner !== user.name) return openDialog(title, address);
    const groups = user.admin ? await allGroups(signal) : user.groups;
    const audience = audienceField(record, user, groups);
    formDialog(title, [address, audience.node, caution(record)], 'Save', async () => {
      await send('PATCH', pathOf(record), { body: audience.value() });
      refresh();
    });
  };
  return actionButton('Share', open, { id: 'share' });
}

/**
 * Changes the name, and a dataset's build.
 * @param {Visit} visit
 * @param {Job | Dataset} shown
 */
export function editButton({ service, signal, refresh }, shown) {
  const label = 'kind' in shown ? 'Change name or build' : 'Rename';
  const open = async () => {
    /** @type {Job | Dataset} */
    const record = await get(pathOf(shown), { signal });
    const attributes = { name: 'name', value: record.name, autofocus: true };
    const fields = [
      labelled('Name', nameInput(service, { ...attributes, required: 'kind' in record })),
      'kind' in record && buildField('Genome build', { name: 'build', value: record.build }),
    ];
    formDialog(`${label}: “${titleOf(record)}”`, fields, 'Save', async (values) => {
      const changes = Object.entries(values)
        .map(([key, text]) => [key, text.trim() || null])
        .filter(([key, value]) => value !== record[/** @type {'name'} */ (key)]);
      if (changes.length > 0)
        await send('PATCH', pathOf(record), { body: Object.fromEntries(changes) });
      refresh();
    });
  };
  return actionButton(label, open, { id: 'rename' });
}

/**
 * @param {Job | Dataset} shown
 * @param {string} consequence
 */
export function deleteButton(shown, consequence) {
  const noun = nounOfRecord(shown);
  return actionButton('Delete', async () => {
    const question = `Delete “${titleOf(await get(pathOf(shown)))}”?`;
    if (!(await confirmed(question, consequence, `Delete the ${noun}`))) return;
    await send('DELETE', pathOf(shown));
    go(addressOf(`${noun}s`));
  });
}
