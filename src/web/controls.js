// Labelled form controls.

import { actionButton } from './dialogs.js';
import { html, newId } from './dom.js';

/** @import { Attributes, Content } from './dom.js' */
/** @import { Service } from './types.js' */

/** @typedef {[value: string, label: string]} Choice */

const TYPING_PAUSE_MS = 200;

/**
 * @param {Content} label
 * @param {HTMLElement} control
 * @param {Content} [help]
 * @param {Content} [beside] What stands next to the control
 */
export function labelled(label, control, help, beside) {
  control.id ||= newId();
  const hint = help ? html('p', { class: 'help', id: `${control.id}-help` }, help) : null;
  if (hint) control.setAttribute('aria-describedby', hint.id);
  return html(
    'div',
    { class: 'field' },
    html('label', { for: control.id }, label),
    beside ? html('div', { class: 'joined' }, control, beside) : control,
    hint,
  );
}

/**
 * @param {Content} legend
 * @param {Content[]} content
 */
export function fieldGroup(legend, ...content) {
  return html('fieldset', { class: 'field' }, html('legend', {}, legend), ...content);
}

/**
 * @param {Attributes} attributes
 * @param {(Choice | false)[]} choices
 * @param {string | null | undefined} chosen By default, the first
 * @param {(value: string) => unknown} onChosen
 */
export function chooser(attributes, choices, chosen, onChosen) {
  const options = choices.map(
    (choice) =>
      choice && html('option', { value: choice[0], selected: choice[0] === chosen }, choice[1]),
  );
  const onchange = (/** @type {any} */ { target }) => onChosen(target.value);
  return html('select', { ...attributes, onchange }, options);
}

/**
 * @param {string[]} values
 * @param {(value: string) => string} labelOf
 * @returns {Choice[]}
 */
export function choicesOf(values, labelOf = String) {
  return values.map((value) => [value, labelOf(value)]);
}

/**
 * A check box, or a radio button if `attributes` says so.
 * @param {Content} label
 * @param {Attributes} attributes
 */
export function tick(label, attributes) {
  return html(
    'label',
    { class: 'tick' },
    html('input', { type: 'checkbox', ...attributes }),
    html('span', {}, label),
  );
}

/**
 * @param {Choice[]} choices
 * @param {string[]} chosen
 */
export function ticks(choices, chosen) {
  return choices.map(([value, label]) => tick(label, { value, checked: chosen.includes(value) }));
}

/**
 * The values of what is ticked within `area`.
 * @param {Element} area
 */
export function ticked(area) {
  return [...area.querySelectorAll('input')]
    .filter((input) => input.checked)
    .map((input) => input.value);
}

/**
 * @param {string | null} value
 * @param {string} placeholder
 * @param {(search: string | null) => void} onSearch Called when the typing pauses, and at the
 *   latest when the user turns to something else
 */
export function searchField(value, placeholder, onSearch) {
  const input = html('input', { type: 'search', value, placeholder });
  let [timer, searched] = [0, value];
  const search = () => {
    const sought = input.value.trim() || null;
    if (input.isConnected && sought !== searched) onSearch((searched = sought));
  };
  input.onchange = search;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  return labelled('Search', input);
}

/**
 * @param {Service} service
 * @param {Attributes} attributes
 */
export function nameInput({ limits }, attributes) {
  return html('input', {
    type: 'text',
    maxlength: limits.name_length,
    spellcheck: 'false',
    autocomplete: 'off',
    ...attributes,
  });
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export function buildField(label, attributes) {
  const input = html('input', { type: 'text', placeholder: 'Such as GRCh38', ...attributes });
  const help = 'For positions. With it, a job can refuse inputs that are on different builds.';
  return labelled(`${label} (optional)`, input, help);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} help
 */
export function copyField(label, value, help) {
  const input = html('input', { type: 'text', readonly: true, value });
  input.onfocus = () => input.select();
  const copy = actionButton('Copy', async () => {
    await navigator.clipboard.writeText(value);
    copy.textContent = 'Copied';
  });
  // Browsers offer the clipboard only over HTTPS and on loopback.
  return labelled(label, input, help, isSecureContext && copy);
}
