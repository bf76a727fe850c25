// The choice among the kinds of data that a job type can start from.

import { fieldGroup, tick, ticked } from './controls.js';
import { html } from './dom.js';

/** @import { Source } from './analysis.js' */
/** @import { Json } from './types.js' */

/**
 * The one that a job with these inputs starts from, or else the first.
 * @param {Source[]} sources
 * @param {Json} inputs
 * @returns {Source | undefined}
 */
export function sourceOf(sources, inputs) {
  return sources.find(({ needs }) => needs.some((name) => inputs[name])) ?? sources[0];
}

/**
 * Whether an input or parameter goes with the chosen source. One that no source names always does.
 * @param {string} name
 * @param {Source | undefined} chosen
 * @param {Source[]} sources
 */
export function goesWith(name, chosen, sources) {
  const owners = sources.filter(({ needs, takes = [] }) => [...needs, ...takes].includes(name));
  return owners.length === 0 || owners.some((owner) => owner === chosen);
}

/**
 * @param {Source[]} sources
 * @param {Json} inputs Those that the form starts with
 */
export function sourceChooser(sources, inputs) {
  const initial = sourceOf(sources, inputs);
  const node = fieldGroup(
    'Start from',
    sources.map((source, value) =>
      tick([source.title, html('span', { class: 'quiet' }, ` – ${source.help}`)], {
        type: 'radio',
        name: 'source',
        value,
        checked: source === initial,
      }),
    ),
  );
  return { node, chosen: () => sources[Number(ticked(node)[0])] };
}
