// Reads numbers and lists as people type them.

/**
 * What is not plainly a number stays text, and the server then says what it expected.
 * @param {string} text
 * @param {string} type
 */
export function parseNumber(text, type) {
  const isGrouped = type === 'integer' && /^[1-9]\d{0,2}([, ]\d{3})+$/.test(text);
  const plain = isGrouped ? text.replace(/\D/g, '') : text.replace(/^0,/, '0.');
  const isNumber = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain);
  const isThousands = type === 'integer' && /\.\d{3}$/.test(plain); // 10.000 must not become 10
  return isNumber && !isThousands && Math.abs(Number(plain)) <= Number.MAX_SAFE_INTEGER
    ? Number(plain)
    : text;
}

/**
 * Commas separate the items, except for those between the thousands of a position: `6:25,000,000`.
 * @param {string} text
 */
export function parseList(text) {
  const items = text.match(/[^,:]*:(?:[^,]|,(?=\d{3}(?![\w:])))*|[^,]+/g) ?? [];
  return items.map((item) => item.trim()).filter(Boolean);
}
