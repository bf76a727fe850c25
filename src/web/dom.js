// Builds elements. Strings become text nodes, so nothing that a user wrote is ever parsed.

/** @typedef {Node | string | null | undefined | false} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Content */
/** @typedef {(event: any) => unknown} Listener */
/** @typedef {Record<string, string | number | boolean | null | undefined | Listener>} Attributes */

/** @param {Content[]} content */
function nodesOf(content) {
  return /** @type {(Node | string)[]} */ (content.flat(2).filter(Boolean));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function listens to the event that its name, `onEVENT`, says.
 * @param {Content[]} content
 */
function populate(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value);
    else if (value === true) element.setAttribute(name, '');
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  for (const node of nodesOf(content)) element.append(node);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function html(tag, attributes = {}, ...content) {
  return populate(document.createElement(tag), attributes, content);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes = {}, ...content) {
  return populate(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

/**
 * Replaces what `area` holds. The keyboard's focus and the caret pass to the new element with the
 * same id.
 * @param {Element} area
 * @param {Content[]} content
 */
export function fill(area, ...content) {
  const old = /** @type {HTMLInputElement} */ (document.activeElement);
  const id = area.contains(old) && old.id;
  const { selectionStart, selectionEnd } = id ? old : {};
  area.replaceChildren(...nodesOf(content));
  const heir = /** @type {HTMLInputElement | null} */ (id ? document.getElementById(id) : null);
  heir?.focus({ preventScroll: true });
  if (selectionStart != null) heir?.setSelectionRange(selectionStart, selectionEnd ?? null);
}

let lastId = 0;

export function newId() {
  return `element-${++lastId}`;
}
