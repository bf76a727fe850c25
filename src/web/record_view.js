// How a job came about: its inputs with what was dropped from them, and its settings.

import { dropsOf, dropTable, fullAccount, jobDrops, sizeText } from './account.js';
import { html } from './dom.js';
import { valueText } from './format.js';
import { table } from './table.js';
import { card, factList } from './widgets.js';
import { nameInWords } from './words.js';

/** @import { Job, Json, Visit } from './types.js' */

const MOST_FILE_NAMES = 3;

/**
 * @param {Job} job
 * @param {string} input
 * @returns {Json[]}
 */
function filesOf({ provenance }, input) {
  return [provenance.inputs[input] ?? []].flat().flatMap((dataset) => dataset.files);
}

/** @param {Job} job */
function inputTable(job) {
  const files = (/** @type {string} */ input) => {
    const names = filesOf(job, input).map((file) => file.name);
    const more = names.length - MOST_FILE_NAMES;
    return names.slice(0, MOST_FILE_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
  };
  const read = (/** @type {string} */ input) => [
    sizeText(job.summary.inputs[input]),
    html('span', { class: 'examples' }, files(input)),
  ];
  const columns = [
    { heading: 'Input', look: 'snug', cell: nameInWords },
    { heading: 'Read as', look: 'text', cell: read },
  ];
  return table('Inputs', columns, Object.keys(job.summary.inputs));
}

/**
 * @param {Visit} _visit
 * @param {Job} job
 * @param {string | null} trait
 */
export function inputsView(_visit, job, trait) {
  const { summary } = job;
  const unmatched = dropsOf(summary.gene_matching);
  const lacksTrait = summary.traits && trait === null;
  return [
    card('What was read', inputTable(job)),
    card(
      trait === null ? 'What was dropped' : `What was dropped for ${trait}`,
      lacksTrait &&
        html(
          'p',
          { class: 'quiet' },
          'These are from the files. Choose a trait to see the samples, variants and genes that it lost.',
        ),
      dropTable(jobDrops(summary, trait)),
    ),
    unmatched.length > 0 &&
      card(
        'Unmatched genes',
        html(
          'p',
          { class: 'quiet' },
          'These are kept, but lead nowhere. That is usual for linked genes with no edge and no pathway. If most genes of the pathways or the network are here, the inputs name genes in different ways.',
        ),
        dropTable(unmatched, 'Unmatched genes'),
      ),
    html('section', { class: 'card' }, fullAccount('The full account', summary)),
  ];
}

/**
 * @param {Visit} _visit
 * @param {Job} job
 */
export function settingsView(_visit, job) {
  const { parameters, inputs, version } = job.provenance;
  const used = Object.entries(parameters).filter(([, value]) => value !== null);
  // Numbers keep all their digits here, since this is what people copy into a paper.
  const exact = (/** @type {unknown} */ value) =>
    typeof value === 'number' ? String(value) : valueText(value);
  const files = Object.keys(inputs).flatMap((input) => filesOf(job, input));
  return [
    card(
      'Settings',
      html(
        'p',
        { class: 'quiet' },
        `As locinet ${version} used them, with the defaults filled in.`,
      ),
      factList(
        used.map(([name, value]) => [
          [nameInWords(name), ' ', html('code', {}, name)],
          exact(value),
        ]),
      ),
    ),
    card(
      'SHA-256 of the input files',
      factList(files.map((file) => [file.name, html('code', {}, file.sha256)])),
    ),
  ];
}
