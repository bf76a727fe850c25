// A job's plots. They are shown as images, in which nothing can run.

import { analysisOf } from './analysis.js';
import { get, send } from './api.js';
import { html } from './dom.js';
import { downloadButton } from './download.js';
import { later } from './widgets.js';

/** @import { Job, Json, Plot } from './types.js' */

/** @type {Record<string, string>} */
const FORMATS = { svg: 'SVG', graphml: 'GraphML for Cytoscape' };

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
  return html('img', { src, alt: plot.title });
}

/**
 * On a narrow screen, a plot can be shown at its own size, and then scrolls sideways.
 * @param {Plot} plot
 * @param {HTMLElement} frame
 */
function enlargeButton({ title }, frame) {
  const button = html(
    'button',
    { class: 'small enlarge', 'aria-pressed': 'false', 'aria-label': `Enlarge: ${title}` },
    'Enlarge',
  );
  const toggle = () => {
    const isEnlarged = frame.classList.toggle('enlarged');
    button.ariaPressed = String(isEnlarged);
    frame.tabIndex = isEnlarged ? 0 : -1;
  };
  button.onclick = toggle;
  frame.onclick = () => button.offsetParent && toggle();
  return button;
}

/**
 * @param {Job} job
 * @param {Plot} plot
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
function figure(job, plot, trait, signal) {
  const query = { trait: plot.per_trait ? trait : null };
  const buttons = plot.formats.map((format) =>
    downloadButton(job, FORMATS[format] ?? format, `plots/${plot.name}.${format}`, () => query),
  );
  const caption = analysisOf(job.type).captions?.[plot.name];
  const frame = later(image(job, plot, query, signal));
  return html(
    'figure',
    { class: 'card plot' },
    frame,
    html(
      'figcaption',
      { class: 'stack' },
      caption && html('p', { class: 'quiet' }, caption),
      html('div', { class: 'actions' }, enlargeButton(plot, frame), buttons),
    ),
  );
}

/**
 * @param {Job} job
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
export async function plotFigures(job, trait, signal) {
  /** @type {{ plots: Plot[] }} */
  const { plots } = await get(`jobs/${job.id}/plots`, { signal });
  return plots
    .filter((plot) => analysisOf(job.type).showsPlot?.(plot, job) ?? true)
    .map((plot) => figure(job, plot, trait, signal));
}
