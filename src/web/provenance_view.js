// How a job came about: its inputs with what was dropped from them, and its settings.

import { analysisOf } from './analysis.js';
import { html } from './dom.js';
import { listText, valueText } from './format.js';
import { referenceTitle } from './references.js';
import { goesWith, sourceOf } from './sources.js';
import { dropsOf, dropTable, summaryTree, jobDrops, sizeText } from './summary.js';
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
  const files = (/** @type {string} */ input) =>
    listText(
      filesOf(job, input).map((file) => file.name),
      MOST_FILE_NAMES,
    );
  const read = (/** @type {string} */ input) => [
    sizeText(job.summary.inputs[input]),
    html('span', { class: 'examples' }, files(input)),
  ];
  const label = (/** @type {string} */ input) => nameInWords(input, analysisOf(job.type));
  const columns = [
    { heading: 'Input', look: 'snug', cell: label },
    { heading: 'Read as', look: 'text', cell: read },
  ];
  return table('Inputs', columns, Object.keys(job.summary.inputs ?? {}));
}

/** @param {Job} job */
function keptCards({ type, summary }) {
  const analysis = analysisOf(type);
  return Object.entries(analysis.keptSections ?? {}).map(([key, { title, text }]) => {
    const kept = dropsOf([summary[key]], analysis);
    return (
      kept.length > 0 &&
      card(title, html('p', { class: 'quiet' }, text), dropTable(kept, analysis, title))
    );
  });
}

/**
 * @param {Visit} _visit
 * @param {Job} job
 * @param {string | null} trait
 */
export function inputsView(_visit, job, trait) {
  const { summary } = job;
  const analysis = analysisOf(job.type);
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
      dropTable(jobDrops(summary, trait, analysis), analysis),
    ),
    keptCards(job),
    html('section', { class: 'card' }, summaryTree('The full account', summary)),
  ];
}

/** @param {Job} job */
function referenceCard({ type, reference }) {
  if (!reference) return null;
  return card(
    `Reference ${referenceTitle(reference)}`,
    factList(
      Object.entries(reference.inputs).map(([input, { files, version, citation, licence }]) => [
        nameInWords(input, analysisOf(type)),
        [version ?? files.join(', '), citation, licence].filter(Boolean).join('; '),
      ]),
    ),
  );
}

/**
 * @param {Visit} _visit
 * @param {Job} job
 */
export function settingsView(_visit, job) {
  const { parameters, inputs, version } = job.provenance;
  const { sources = [], usedSettings } = analysisOf(job.type);
  const used = Object.entries({ ...parameters, ...usedSettings?.(parameters) }).filter(
    ([name, value]) => value !== null && goesWith(name, sourceOf(sources, job.inputs), sources),
  );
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
          [nameInWords(name, analysisOf(job.type)), ' ', html('code', {}, name)],
          exact(value),
        ]),
      ),
    ),
    referenceCard(job),
    card(
      'SHA-256 of the input files',
      factList(files.map((file) => [file.name, html('code', {}, file.sha256)])),
    ),
  ];
}
