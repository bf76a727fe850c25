// Modal dialogs, and actions whose failure opens one.

import { html, newId } from './dom.js';
import { failInto } from './widgets.js';

/** @import { Attributes, Content } from './dom.js' */

/**
 * The browser keeps the focus inside, and gives it back on closing.
 * @param {string} title
 * @param {Content[]} content
 */
export function openDialog(title, ...content) {
  const heading = html('h2', { id: newId() }, title);
  const close = html('button', { class: 'close', 'aria-label': 'Close' }, '×');
  const dialog = html(
    'dialog',
    { 'aria-labelledby': heading.id },
    html('div', { class: 'dialog-head' }, heading, close),
    html('div', { class: 'stack' }, ...content),
  );
  close.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes The label of the button that goes ahead
 * @returns {Promise<boolean>}
 */
export function confirmed(question, consequence, yes) {
  const dialog = openDialog(
    question,
    html('p', {}, consequence),
    html(
      'div',
      { class: 'actions' },
      html('button', { class: 'danger', onclick: () => dialog.close('yes') }, yes),
      html('button', { autofocus: true, onclick: () => dialog.close() }, 'Keep it'),
    ),
  );
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'));
  });
}

/**
 * Does `work`, unless the button's last is still under way. The button is not `disabled`
 * meanwhile, since that would take the keyboard's focus away.
 * @param {HTMLButtonElement} button
 * @param {() => Promise<unknown>} work
 */
export async function whileBusy(button, work) {
  if (button.hasAttribute('aria-disabled')) return;
  button.setAttribute('aria-disabled', 'true');
  button.classList.add('busy');
  try {
    await work();
  } finally {
    button.removeAttribute('aria-disabled');
    button.classList.remove('busy');
  }
}

/**
 * @param {string} label
 * @param {() => Promise<unknown>} work
 * @param {Attributes} attributes
 */
export function actionButton(label, work, attributes = {}) {
  const button = html('button', { type: 'button', ...attributes }, label);
  button.addEventListener('click', () =>
    whileBusy(button, work).catch((error) => {
      if (button.isConnected)
        openDialog('That did not work', html('p', { role: 'alert' }, error.message));
    }),
  );
  return button;
}

/**
 * It closes when `work` has succeeded. Otherwise it says why, and keeps what was typed.
 * @param {string} title
 * @param {Content[]} fields
 * @param {string} label Of the button
 * @param {(values: Record<string, string>) => Promise<unknown>} work Takes them by field name
 */
export function formDialog(title, fields, label, work) {
  const area = html('div', { class: 'stack' });
  const button = html('button', { class: 'primary' }, label);
  const actions = html('div', { class: 'actions' }, button);
  const form = html('form', { class: 'stack' }, ...fields, area, actions);
  const dialog = openDialog(title, form);
  const submit = async () => {
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    await work(Object.fromEntries(values));
    dialog.close();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(button, submit).catch(failInto(area, 'That did not work'));
  };
}
