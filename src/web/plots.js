// A job's plots. They are shown as images, in which nothing can run.

import { analysisOf } from './analysis.js';
import { get, send } from './api.js';
import { choicesOf, chooser } from './controls.js';
import { fill, html } from './dom.js';
import { downloadButton } from './download.js';
import { failInto, later } from './widgets.js';

/** @import { Job, Json, Plot } from './types.js' */

/** @type {Record<string, string>} */
const FORMATS = { svg: 'SVG', graphml: 'GraphML for Cytoscape' };

const TOP_CHOICES = [1, 2, 3, 5, 10, 20, 50];

/** The best row of a plot of points is the first to get a ring. */
const BEST_POINT = /^[^]*?viewBox="0 0 ([\d.]+)[^]*?<circle cx="([\d.]+)"[^>]* stroke=/;

/**
 * Its `data-focus` is the share of its width at which there is most to see.
 * @param {Job} job
 * @param {Plot} plot
 * @param {Json} query
 * @param {AbortSignal} signal
 */
async function image(job, plot, query, signal) {
  const response = await send('GET', `jobs/${job.id}/plots/${plot.name}.svg`, { query, signal });
  const content = await response.blob();
  const [, width = 1, x = 0] = BEST_POINT.exec(await content.text()) ?? [];
  const src = URL.createObjectURL(content);
  signal.addEventListener('abort', () => URL.revokeObjectURL(src));
  return html('img', { src, alt: plot.title, 'data-focus': Number(x) / Number(width) });
}

/**
 * On a narrow screen, a plot can be shown at its own size, and then scrolls sideways. It opens at
 * the place that was tapped, or else at its best point.
 * @param {Plot} plot
 * @param {HTMLElement} frame
 */
function enlargeButton({ title }, frame) {
  const button = html(
    'button',
    { class: 'small enlarge', 'aria-pressed': 'false', 'aria-label': `Enlarge: ${title}` },
    'Enlarge',
  );
  const toggle = (/** @type {number} */ focus) => {
    const isEnlarged = frame.classList.toggle('enlarged');
    button.ariaPressed = String(isEnlarged);
    frame.tabIndex = isEnlarged ? 0 : -1;
    frame.scrollLeft = focus * frame.scrollWidth - frame.clientWidth / 2;
  };
  button.onclick = () => toggle(Number(frame.querySelector('img')?.dataset.focus));
  frame.onclick = ({ clientX }) =>
    button.offsetParent && toggle((clientX - frame.getBoundingClientRect().x) / frame.clientWidth);
  return button;
}

/**
 * @param {Plot} plot
 * @param {number} top
 * @param {(top: number) => void} onChosen
 */
function topChooser({ title }, top, onChosen) {
  const counts = [...new Set([...TOP_CHOICES, top])].sort((a, b) => a - b);
  return chooser(
    { class: 'small', 'aria-label': `How many to name: ${title}` },
    choicesOf(counts.map(String), (count) => `Top ${count}`),
    String(top),
    (count) => onChosen(Number(count)),
  );
}

/**
 * @param {Job} job
 * @param {Plot} plot
 * @param {{ trait: string | null, top: number }} first Its query until the user changes `top`
 * @param {AbortSignal} signal
 */
function figure(job, plot, first, signal) {
  let query = first;
  const buttons = plot.formats.map((format) =>
    downloadButton(job, FORMATS[format] ?? format, `plots/${plot.name}.${format}`, () => query),
  );
  const caption = analysisOf(job.type).captions?.[plot.name];
  const frame = later(image(job, plot, query, signal));
  const topChoice = topChooser(plot, first.top, (top) => {
    const own = (query = { ...query, top });
    image(job, plot, own, signal).then(
      (picture) => own === query && fill(frame, picture),
      failInto(frame, 'The plot could not be drawn'),
    );
  });
  return html(
    'figure',
    { class: 'card plot' },
    frame,
    html(
      'figcaption',
      { class: 'stack' },
      caption && html('p', { class: 'quiet' }, caption),
      html('div', { class: 'actions' }, enlargeButton(plot, frame), topChoice, buttons),
    ),
  );
}

/**
 * @param {Job} job
 * @param {string | null} trait
 * @param {number} n_hits A network starts with no more rows than these, if there are any.
 * @param {AbortSignal} signal
 */
export async function plotFigures(job, trait, n_hits, signal) {
  /** @type {{ plots: Plot[] }} */
  const { plots } = await get(`jobs/${job.id}/plots`, { signal });
  return plots
    .filter((plot) => analysisOf(job.type).showsPlot?.(plot, job) ?? true)
    .map((plot) => {
      const most = (plot.formats.includes('graphml') && n_hits) || Infinity;
      const query = { trait: plot.per_trait ? trait : null, top: Math.min(plot.top, most) };
      return figure(job, plot, query, signal);
    });
}
