// Has the server check the job form as it is filled in, and shows what the job would take.

import { dropTable, jobDrops } from './account.js';
import { pause, post } from './api.js';
import { fill, html } from './dom.js';
import { bytesText, countText, durationText, plural } from './format.js';
import { disclosure, factList, failInto, warningNotices } from './widgets.js';

/** @import { Json } from './types.js' */

const SETTLING_SECONDS = 0.4;

/**
 * @param {Json} summary
 * @param {string | null} trait
 * @returns {[string, string][]}
 */
function facts({ estimate, traits, query }, trait) {
  const report = trait === null ? {} : traits[trait];
  /** @type {[string, string | undefined][]} */
  const all = [
    ['Time', `${estimate.seconds < 1 ? '' : 'about '}${durationText(estimate.seconds)}`],
    ['Memory', bytesText(estimate.memory_bytes)],
    ['Traits', traits && countText(Object.keys(traits).length)],
    ['Samples', report.samples && countText(report.samples.used)],
    ['Variants', report.variants && countText(report.variants.used)],
    ['Neighborhoods', report.sets && countText(report.sets.tested)],
    [
      'Variants linked',
      query && `${countText(query.linked_variants)} of ${countText(query.variants)}`,
    ],
  ];
  return /** @type {[string, string][]} */ (all.filter(([, value]) => value));
}

/** @param {Json} plan */
function planView({ summary, warnings }) {
  const [trait = null, ...others] = Object.keys(summary.traits ?? {});
  const drops = jobDrops(summary, trait);
  return [
    factList(facts(summary, trait)),
    others.length > 0 && html('p', { class: 'help' }, `The counts are those of ${trait}.`),
    warningNotices(warnings),
    drops.length > 0 &&
      disclosure(`${plural(drops.length, 'kind')} of input would be dropped`, dropTable(drops)),
  ];
}

/**
 * A check reads the inputs, so only one is under way at a time.
 * @param {() => Json | null} currentRequest Null while a required input is missing
 * @param {AbortSignal} signal
 */
export function estimatePanel(currentRequest, signal) {
  const node = html('div', { class: 'stack', 'aria-live': 'polite' });
  let checked = '';
  let isChecking = false;
  const isStale = () => JSON.stringify(currentRequest()) !== checked;

  async function check() {
    const body = currentRequest();
    checked = JSON.stringify(body);
    if (!body)
      return fill(
        node,
        html(
          'p',
          { class: 'quiet' },
          'Choose the required inputs to see the time that the job will take, and whether they fit together.',
        ),
      );
    fill(node, html('p', { class: 'loading' }, 'Checking the inputs…'));
    await pause(SETTLING_SECONDS);
    if (isStale()) checked = '';
    else fill(node, planView(await post('jobs', { query: { dry_run: true }, body, signal })));
  }

  async function update() {
    if (isChecking) return;
    isChecking = true;
    while (isStale() && !signal.aborted)
      await check().catch(failInto(node, 'The job cannot run like this'));
    isChecking = false;
  }

  return { node, update };
}
