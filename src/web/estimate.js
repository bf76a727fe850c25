// Has the server check the job form as it is filled in, and shows what the job would take.

import { analysisOf } from './analysis.js';
import { isPassing, pause, post, RETRY_SECONDS, TOO_MANY_REQUESTS } from './api.js';
import { fill, html } from './dom.js';
import { bytesText, durationText, plural } from './format.js';
import { dropTable, jobDrops } from './summary.js';
import { reportOf, traitsOf } from './traits.js';
import { disclosure, figureList, warningNotices } from './widgets.js';
import { messageInWords } from './words.js';

/** @import { Problem } from './api.js' */
/** @import { Content } from './dom.js' */
/** @import { Json, Visit } from './types.js' */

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
  const { seconds, max_seconds, memory_bytes } = summary.estimate;
  const drops = jobDrops(summary, trait, analysis);
  return [
    figureList([
      ['Time', `${seconds < 1 ? '' : 'about '}${durationText(seconds)}`],
      ['If traits have hits', max_seconds && `up to ${durationText(max_seconds)}`],
      ['Memory', bytesText(memory_bytes)],
      ['Traits', summary.traits && traits.length],
      ...(analysis.planFigures?.(reportOf(summary, trait) ?? {}) ?? []),
    ]),
    others.length > 0 && html('p', { class: 'help' }, `The counts are those of ${trait}.`),
    warningNotices(warnings, type),
    drops.length > 0 &&
      disclosure(
        `${plural(drops.length, 'kind')} of input would be dropped`,
        dropTable(drops, analysis),
      ),
  ];
}

/**
 * `isFinal` is false where another try may turn out otherwise.
 * @param {string} type
 * @param {Json} body
 * @returns {Promise<{ words: string, content?: Content, isFinal: boolean }>}
 */
async function outcomeOf(type, body) {
  try {
    const plan = await post('jobs', { query: { dry_run: true }, body });
    return { words: 'The inputs fit together.', content: planView(type, plan), isFinal: true };
  } catch (error) {
    const { message, status } = /** @type {Problem} */ (error);
    if (status === TOO_MANY_REQUESTS || isPassing(error)) {
      await pause(RETRY_SECONDS);
      const trouble = isPassing(error) ? 'does not answer' : 'is busy';
      return { words: `The server ${trouble}. Trying again…`, isFinal: false };
    }
    const cause = html('p', { class: 'notice warning' }, messageInWords(message, type));
    return { words: 'Not ready to run yet.', content: cause, isFinal: true };
  }
}

/**
 * A check reads the inputs, so only one is under way at a time, and the next waits until the form
 * has been left alone for as long as the last one took.
 * @param {Visit} visit
 * @param {string} type
 * @param {() => Json | string} current The request, or else why there is none to check
 */
export function estimatePanel({ signal }, type, current) {
  const state = html('p', { class: 'quiet', role: 'status' });
  const area = html('div', { class: 'stack' });
  let checked = '';
  let settlingSeconds = LEAST_SETTLING_SECONDS;
  const isStale = () => JSON.stringify(current()) !== checked;

  async function check() {
    const request = current();
    if (typeof request === 'string') return { words: request, content: null, isFinal: true };
    const start = Date.now();
    const outcome = outcomeOf(type, request);
    await (lastCheck = outcome);
    const seconds = (await outcome).isFinal ? (Date.now() - start) / 1000 : 0;
    settlingSeconds = Math.min(MOST_SETTLING_SECONDS, Math.max(LEAST_SETTLING_SECONDS, seconds));
    return outcome;
  }

  // The last outcome stays until the next, so that the button below does not move under a click.
  async function update() {
    if (area.hasAttribute('aria-busy') || !isStale()) return;
    area.setAttribute('aria-busy', 'true');
    fill(state, 'Checking… You need not wait for it.');
    while (isStale() && !signal.aborted) {
      checked = JSON.stringify(current());
      if (typeof current() !== 'string') await Promise.all([pause(settlingSeconds), lastCheck]);
      const outcome = !isStale() && !signal.aborted && (await check());
      const isCurrent = outcome && !isStale();
      if (isCurrent) fill(state, outcome.words);
      if (isCurrent && outcome.isFinal) fill(area, outcome.content);
      else checked = '';
    }
    area.removeAttribute('aria-busy');
  }

  return { nodes: [state, area], update };
}
