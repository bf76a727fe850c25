// Has the server check the job form as it is filled in, and shows what the job would take.

import { analysisOf } from './analysis.js';
import { pause, post, Problem, RETRY_SECONDS, TOO_MANY_REQUESTS } from './api.js';
import { fill, html } from './dom.js';
import { bytesText, durationText, plural } from './format.js';
import { dropTable, jobDrops } from './summary.js';
import { reportOf, traitsOf } from './traits.js';
import { disclosure, figureList, warningNotices } from './widgets.js';

/** @import { Json } from './types.js' */

const LEAST_SETTLING_SECONDS = 0.5;
const MOST_SETTLING_SECONDS = 10;

/** @type {Promise<unknown>} Shared by all forms, since a check goes on after its form is left. */
let lastCheck = Promise.resolve();

/**
 * @param {string} type
 * @param {Json} plan
 */
function planView(type, { summary, warnings, provenance }) {
  const analysis = analysisOf(type);
  const traits = traitsOf({ type, summary, provenance });
  const [trait = null, ...others] = traits;
  const { seconds, memory_bytes } = summary.estimate;
  const drops = jobDrops(summary, trait, analysis);
  return [
    figureList([
      ['Time', `${seconds < 1 ? '' : 'about '}${durationText(seconds)}`],
      ['Memory', bytesText(memory_bytes)],
      ['Traits', summary.traits && traits.length],
      ...(analysis.planFigures?.(reportOf(summary, trait) ?? {}) ?? []),
    ]),
    others.length > 0 && html('p', { class: 'help' }, `The counts are those of ${trait}.`),
    warningNotices(warnings, analysis),
    drops.length > 0 &&
      disclosure(
        `${plural(drops.length, 'kind')} of input would be dropped`,
        dropTable(drops, analysis),
      ),
  ];
}

/**
 * Null if the server has no room for the check now.
 * @param {Json | null} body
 */
async function outcomeOf(body) {
  if (!body) return { words: 'Choose the required inputs.', content: null };
  try {
    const plan = await post('jobs', { query: { dry_run: true }, body });
    return { words: 'The inputs fit together.', content: planView(body.type, plan) };
  } catch (error) {
    if (error instanceof Problem && error.status === TOO_MANY_REQUESTS)
      return pause(RETRY_SECONDS).then(() => null);
    const cause = html('p', { class: 'notice warning' }, /** @type {Error} */ (error).message);
    return { words: 'Not ready to run yet.', content: cause };
  }
}

/**
 * A check reads the inputs, so only one is under way at a time, and the next waits until the form
 * has been left alone for as long as the last one took.
 * @param {() => Json | null} currentRequest Null while a required input is missing
 * @param {AbortSignal} signal
 */
export function estimatePanel(currentRequest, signal) {
  const state = html('p', { class: 'quiet', role: 'status' });
  const area = html('div', { class: 'stack' });
  let checked = '';
  let settlingSeconds = LEAST_SETTLING_SECONDS;
  const isStale = () => JSON.stringify(currentRequest()) !== checked;

  async function check() {
    const start = Date.now();
    const outcome = outcomeOf(currentRequest());
    await (lastCheck = outcome);
    const seconds = (Date.now() - start) / 1000;
    settlingSeconds = Math.min(MOST_SETTLING_SECONDS, Math.max(LEAST_SETTLING_SECONDS, seconds));
    return outcome;
  }

  // The last outcome stays until the next, so that the button below does not move under a click.
  async function update() {
    if (area.hasAttribute('aria-busy') || !isStale()) return;
    area.setAttribute('aria-busy', 'true');
    fill(state, 'Checking… You need not wait for it.');
    while (isStale() && !signal.aborted) {
      checked = JSON.stringify(currentRequest());
      if (currentRequest()) await Promise.all([pause(settlingSeconds), lastCheck]);
      const outcome = !isStale() && !signal.aborted && (await check());
      if (outcome && !isStale()) {
        fill(state, outcome.words);
        fill(area, outcome.content);
      } else checked = '';
    }
    area.removeAttribute('aria-busy');
  }

  return { nodes: [state, area], area, update };
}
