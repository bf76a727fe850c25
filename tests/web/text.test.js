// How the page reads what is typed, and writes numbers. These need no browser.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { namesOf } from '../../src/web/columns.js';
import { bytesText, durationText, numberText } from '../../src/web/format.js';
import { parseList, parseNumber } from '../../src/web/typed_values.js';

test('a typed number is the one meant, or stays text for the server to refuse', () => {
  const integers = {
    '10,000': 10000,
    '10 000': 10000,
    '1e5': 100000,
    '10.000': '10.000',
    '1,5': '1,5',
    '0x10': '0x10',
    '9007199254740993': '9007199254740993',
  };
  for (const [text, value] of Object.entries(integers))
    assert.equal(parseNumber(text, 'integer'), value);
  const numbers = {
    '0,05': 0.05,
    '.05': 0.05,
    '5E-2': 0.05,
    '0.050': 0.05,
    '1,000': '1,000',
    '5%': '5%',
  };
  for (const [text, value] of Object.entries(numbers))
    assert.equal(parseNumber(text, 'number'), value);
});

test('commas part a list, but not a position', () => {
  assert.deepEqual(parseList('672,675, TP53,'), ['672', '675', 'TP53']);
  assert.deepEqual(parseList('6:25,000,000-34,000,000,8:100, X'), [
    '6:25,000,000-34,000,000',
    '8:100',
    'X',
  ]);
  assert.deepEqual(parseList('1:5,100:7'), ['1:5', '100:7']);
});

test('numbers are short, and whole ones exact', () => {
  assert.deepEqual([0, 6.666e-5, 0.04321, -7.254, 20737085].map(numberText), [
    '0',
    '6.7e-5',
    '0.0432',
    '-7.25',
    '20,737,085',
  ]);
  assert.deepEqual([0, 1500, 2e9].map(bytesText), ['0 bytes', '1.5 kB', '2 GB']);
  assert.deepEqual([0.2, 1, 600, 9000].map(durationText), [
    'under a second',
    '1 second',
    '10 minutes',
    '2.5 hours',
  ]);
});

test('a pathway is shown by its readable name, in whichever column that is', () => {
  assert.deepEqual(namesOf('R-HSA-1', 'Signaling by WNT'), ['Signaling by WNT', 'R-HSA-1']);
  assert.deepEqual(namesOf('Signaling by WNT', 'R-HSA-1'), ['Signaling by WNT', 'R-HSA-1']);
  assert.deepEqual(namesOf('Apoptosis', 'R-HSA-2'), ['Apoptosis', 'R-HSA-2']);
  assert.deepEqual(namesOf('KEGG_APOPTOSIS', 'https://example.org/KEGG_APOPTOSIS'), [
    'KEGG_APOPTOSIS',
  ]);
});
