// Run from the top of the repository, to which these paths are relative.

import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['src/web/*.js', 'src/analyses/*/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Build elements with dom.js.',
        })),
      ],
    },
  },
  {
    files: ['tests/web/**/*.js'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
