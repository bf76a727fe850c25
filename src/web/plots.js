// A job's plots. They are shown as images, in which nothing can run.

import { get, send } from './api.js';
import { html } from './dom.js';
import { downloadButton } from './download.js';
import { scroller } from './table.js';
import { later } from './widgets.js';

/** @import { Job, Json, Plot } from './types.js' */

/** @type {Record<string, string>} */
const FORMATS = { svg: 'SVG', graphml: 'GraphML' };

/** @type {Record<string, string>} */
const READING = {
  manhattan: 'Each point is a neighborhood, at the position of its center gene.',
  qq: 'Without signal, the points follow the diagonal.',
  null: 'A hit stands above what random neighborhoods of its size give.',
  pathways: 'How far each pathway stands above what random sets of variants give it.',
  tissues: 'Tissues whose eQTLs hold more of the variants than chance would.',
  network: 'The GraphML file opens in Cytoscape.',
};

/** These are about square, and stand side by side. */
const NARROW = ['qq', 'null'];

/**
 * @param {Job} job
 * @param {Plot} plot
 * @param {Json} query
 * @param {AbortSignal} signal
 */
async function image(job, plot, query, signal) {
  const response = await send('GET', `jobs/${job.id}/plots/${plot.name}.svg`, { query, signal });
  const src = URL.createObjectURL(await response.blob());
  signal.addEventListener('abort', () => URL.revokeObjectURL(src));
  return scroller(plot.title, html('img', { src, alt: plot.title }));
}

/**
 * @param {Job} job
 * @param {Plot} plot
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
function plotCard(job, plot, trait, signal) {
  const query = { trait: plot.per_trait ? trait : null };
  const buttons = plot.formats.map((format) =>
    downloadButton(
      job,
      FORMATS[format] ?? format,
      `plots/${plot.name}.${format}`,
      query,
      `${plot.name}.${format}`,
    ),
  );
  return html(
    'section',
    { class: `card plot ${NARROW.includes(plot.name) ? 'narrow' : 'wide'}` },
    html(
      'div',
      { class: 'spread' },
      html('h2', {}, plot.title),
      html('div', { class: 'actions' }, buttons),
    ),
    later(image(job, plot, query, signal)),
    READING[plot.name] && html('p', { class: 'help' }, READING[plot.name]),
  );
}

/**
 * @param {Job} job
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
export async function plotCards(job, trait, signal) {
  /** @type {{ plots: Plot[] }} */
  const { plots } = await get(`jobs/${job.id}/plots`, { signal });
  return html(
    'div',
    { class: 'plots' },
    plots.map((plot) => plotCard(job, plot, trait, signal)),
  );
}
