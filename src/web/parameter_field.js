// The job form's field for one parameter, made from the server's description of it.

import { fieldGroup, labelled, options, tick, ticked, tickedIfAny, ticks } from './controls.js';
import { fill, html } from './dom.js';
import { capitalized } from './format.js';
import { parseList, parseNumber } from './typed_values.js';
import { nameInWords } from './words.js';

/** @import { Analysis } from './analysis.js' */
/** @import { Dataset, Field, Parameter } from './types.js' */

/**
 * The server's messages and the manual use the name as it is.
 * @param {{ name: string, help: string }} described
 */
function helpWithName({ name, help }) {
  return [`${capitalized(help)}. `, html('code', {}, name)];
}

/**
 * @param {Parameter} parameter
 * @param {any} initial
 * @param {Analysis} analysis
 * @returns {Field}
 */
function flagField({ name, help, default: fallback }, initial, analysis) {
  const box = tick(nameInWords(name, analysis), { checked: initial ?? fallback });
  const node = html(
    'div',
    { class: 'field' },
    box,
    html('p', { class: 'help' }, helpWithName({ name, help })),
  );
  const isTicked = () => ticked(box).length > 0;
  return { name, node, value: () => (isTicked() === fallback ? undefined : isTicked()) };
}

/**
 * @param {Parameter} parameter
 * @param {any} initial
 * @param {Analysis} analysis
 * @returns {Field}
 */
function choiceField({ name, help, choices = [], default: fallback }, initial, analysis) {
  const select = html(
    'select',
    {},
    fallback === null && html('option', { value: '' }, 'Automatic'),
    options(
      choices.map((choice) => [choice, nameInWords(choice, analysis)]),
      initial ?? fallback,
    ),
  );
  const value = () => (select.value === (fallback ?? '') ? undefined : select.value);
  return {
    name,
    node: labelled(nameInWords(name, analysis), select, helpWithName({ name, help })),
    value,
  };
}

/**
 * Numbers are typed as text too: a browser's number box makes 5 of `0,05` without a word.
 * @param {Parameter} parameter
 * @param {any} initial
 * @param {Analysis} analysis
 * @returns {Field}
 */
function typedField({ name, help, type, default: fallback }, initial, analysis) {
  const input = html('input', {
    type: 'text',
    spellcheck: 'false',
    value: initial === fallback ? null : [initial ?? []].flat().join(', '),
    placeholder: fallback ?? (type === 'list' ? 'With commas between' : null),
  });
  const value = () => {
    const text = input.value.trim();
    if (text === '' || type === 'text') return text || undefined;
    return type === 'list' ? parseList(text) : parseNumber(text, type);
  };
  return {
    name,
    node: labelled(nameInWords(name, analysis), input, helpWithName({ name, help })),
    value,
  };
}

/**
 * For a list of a table's columns, which are offered once the table is chosen. If the table's
 * summary does not name them all, the user types them instead.
 * @param {Parameter} parameter
 * @param {string[] | null | undefined} initial
 * @param {Analysis} analysis
 * @returns {Field}
 */
export function columnsField(parameter, initial, analysis) {
  const { name, help } = parameter;
  const list = html('div', { class: 'ticks' });
  const listed = fieldGroup(
    nameInWords(name, analysis),
    list,
    html('p', { class: 'help' }, helpWithName({ name, help })),
  );
  const typed = typedField(parameter, initial, analysis);
  const node = html('div', { class: 'columns', hidden: true });
  /** @type {Dataset | undefined} */
  let offered;
  const offer = (/** @type {Dataset | undefined} */ table) => {
    if (table === offered) return;
    offered = table;
    const columns = Object.keys(table?.summary?.by_column ?? {});
    fill(
      list,
      ticks(
        columns.map((column) => [column, column]),
        initial ?? [],
      ),
    );
    const areKnown =
      columns.length === table?.summary?.columns && !table.summary.columns_may_be_samples;
    fill(node, table && (areKnown ? listed : typed.node));
    node.hidden = !table;
  };
  const value = () => (node.contains(typed.node) ? typed.value() : tickedIfAny(list));
  return { name, node, offer, value };
}

/**
 * @param {Parameter} parameter
 * @param {any} initial
 * @param {Analysis} analysis
 */
export function parameterField(parameter, initial, analysis) {
  if (parameter.type === 'flag') return flagField(parameter, initial, analysis);
  return (parameter.type === 'choice' ? choiceField : typedField)(parameter, initial, analysis);
}
