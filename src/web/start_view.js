// The first page. It asks what the user has, and leads to the form for that.

import { addressOf, go } from './address.js';
import { analysisOf, offeredTypes } from './analysis.js';
import { post } from './api.js';
import { actionButton } from './dialogs.js';
import { html } from './dom.js';
import { jobList } from './jobs_view.js';
import { STARTING_POINTS } from './sources.js';
import { card, pageHeading } from './widgets.js';
import { nounOf } from './words.js';

/** @import { Content } from './dom.js' */
/** @import { JobType, Json, Visit } from './types.js' */

/** @param {string} type */
async function runExample(type) {
  const { jobs } = await post('example');
  const request = jobs.find((/** @type {Json} */ job) => job.type === type);
  const job = await post('jobs', { body: { ...request, name: `example-${type}` } });
  go(addressOf(`jobs/${job.id}`));
}

/**
 * @param {string} title
 * @param {string} href
 * @param {Content[]} content
 */
function choiceCard(title, href, ...content) {
  const link = html('a', { href }, title);
  return html('section', { class: 'card choice' }, html('h2', {}, link), ...content);
}

/**
 * @param {JobType[]} types
 * @param {[string, { title: string, help: string }]} point
 */
function startingCard(types, [kind, { title, help }]) {
  const [first, ...others] = types.flatMap(({ name }) =>
    (analysisOf(name).sources ?? [])
      .filter((source) => source.kind === kind)
      .map(({ aim }) => ({ aim, href: addressOf(`new/${name}`, { source: kind }) })),
  );
  if (!first) return null;
  const links = others.map(({ aim, href }) => html('li', {}, html('a', { href }, aim)));
  return choiceCard(
    `I have ${title.toLowerCase()}`,
    first.href,
    html('p', { class: 'quiet' }, `${help} ${first.aim}.`),
    links.length > 0 && html('div', { class: 'help others' }, 'Or:', html('ul', {}, links)),
  );
}

/** @param {JobType} type One that names no starting point */
function typeCard({ name, help }) {
  const title = `New ${nounOf(name).toLowerCase()}`;
  return choiceCard(title, addressOf(`new/${name}`), html('p', { class: 'quiet' }, `${help}.`));
}

/** @param {JobType[]} types */
function exampleCard(types) {
  const buttons = types
    .filter(({ name }) => analysisOf(name).hasExample)
    .map(({ name }) =>
      actionButton(`Run the example ${nounOf(name).toLowerCase()}`, () => runExample(name), {
        class: 'small',
      }),
    );
  return card('I have nothing yet', html('div', { class: 'actions' }, buttons));
}

/** @param {Visit} visit */
export async function startView(visit) {
  const types = offeredTypes(visit.service);
  return [
    pageHeading('What do you have?', 'Choose it, and the form asks for what else is needed.'),
    html(
      'div',
      { class: 'choices' },
      Object.entries(STARTING_POINTS).map((point) => startingCard(types, point)),
      types.filter(({ name }) => !analysisOf(name).sources).map(typeCard),
      exampleCard(types),
    ),
    card('Your jobs, and those shared with you', await jobList(visit)),
  ];
}
