// Talks to the server. Paths are relative, so the page works under a proxy's prefix, and the token
// goes only into a header.

import { endSession, storedToken } from './session.js';

/** @import { Dataset, Json } from './types.js' */

/**
 * @typedef {object} Options
 * @property {Json} [query] Values that are empty or missing are left out.
 * @property {Json} [body]
 * @property {Record<string, string>} [headers]
 * @property {string} [token] To try out, in place of the session's
 * @property {AbortSignal} [signal]
 */

const UNREACHABLE = 0;
const UNAUTHORIZED = 401;
const NOT_FOUND = 404;
export const TOO_MANY_REQUESTS = 429;
const PASSING_TROUBLES = [UNREACHABLE, 502, 503, 504];
export const RETRY_SECONDS = 2;

export class Problem extends Error {
  /**
   * @param {number} status
   * @param {Json | null} body A proxy's own errors have none that we can read.
   */
  constructor(status, body = null) {
    const fallback = status ? `the server answered ${status}` : 'the server cannot be reached';
    super(body?.detail ?? fallback);
    this.status = status;
  }
}

/**
 * Whether the request failed on its way there or back, so that it may have been carried out.
 * @param {unknown} error
 */
export function isPassing(error) {
  return error instanceof Problem && PASSING_TROUBLES.includes(error.status);
}

/**
 * Null for what has been deleted or is not shared.
 * @param {Promise<any>} answer
 */
export function orNull(answer) {
  return answer.catch((error) => {
    if (error instanceof Problem && error.status === NOT_FOUND) return null;
    throw error;
  });
}

/** @param {number} seconds */
export function pause(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}

/**
 * @param {string} path
 * @param {Json} query
 */
function urlOf(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== '');
  return given.length > 0 ? `v1/${path}?${new URLSearchParams(given)}` : `v1/${path}`;
}

/**
 * @param {string} method
 * @param {string} path Below `v1/`
 * @param {Options} options
 * @returns {Promise<Response>} A successful one
 */
export async function send(method, path, options = {}) {
  const { query, body, signal, token = storedToken() } = options;
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body && { 'Content-Type': 'application/json' }),
    ...options.headers,
  };
  const request = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(urlOf(path, query), request).catch((error) => {
    throw signal?.aborted ? error : new Problem(UNREACHABLE);
  });
  if (response.ok) return response;
  if (response.status === TOO_MANY_REQUESTS && method === 'GET') {
    await pause(Number(response.headers.get('Retry-After')) || RETRY_SECONDS);
    return send(method, path, options);
  }
  const problem = new Problem(response.status, await response.json().catch(() => null));
  if (response.status === UNAUTHORIZED && !options.token) endSession(token);
  throw problem;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 */
async function answerTo(method, path, options) {
  const response = await send(method, path, options);
  return response.json().catch((error) => {
    throw options?.signal?.aborted ? error : new Problem(UNREACHABLE);
  });
}

/**
 * @param {string} path
 * @param {Options} [options]
 */
export function get(path, options) {
  return answerTo('GET', path, options);
}

/**
 * @param {string} path
 * @param {Options} [options]
 */
export function post(path, options) {
  return answerTo('POST', path, options);
}

/**
 * All pages of a list of datasets or of rows.
 * @param {string} path
 * @param {string} key Under which an answer has them
 * @param {Options} options Their `query` has the `limit` of a page.
 * @returns {Promise<any[]>}
 */
export async function getAll(path, key, options) {
  /** @type {unknown[]} */
  let records = [];
  for (let total = Infinity; records.length < total;) {
    const page = await get(path, {
      ...options,
      query: { ...options.query, offset: records.length },
    });
    records = records.concat(page[key]);
    total = page.total;
  }
  return records;
}

/**
 * Like get(), but outlasts a restart of the server.
 * @param {string} path
 * @param {Options} options
 * @param {() => void} [onTrouble] Called before each new try
 */
export async function poll(path, options, onTrouble) {
  for (;;) {
    try {
      return await get(path, options);
    } catch (error) {
      if (!isPassing(error)) throw error;
      onTrouble?.();
      await pause(RETRY_SECONDS);
    }
  }
}

/**
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 * @returns {Promise<Dataset>} The dataset, once it is ready or has failed
 */
export async function imported(dataset, signal) {
  if (dataset.status !== 'importing') return dataset;
  return imported(await poll(`datasets/${dataset.id}`, { query: { wait: 20 }, signal }), signal);
}

/**
 * Uses XMLHttpRequest, since fetch() does not tell how much it has sent.
 * @param {FormData} form
 * @param {(sent: number, total: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Dataset>}
 */
export function upload(form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const token = storedToken();
    const request = new XMLHttpRequest();
    request.open('POST', urlOf('datasets'));
    request.setRequestHeader('Authorization', `Bearer ${token}`);
    request.responseType = 'json';
    request.upload.onprogress = (event) => onProgress(event.loaded, event.total);
    request.onload = () => {
      if ([200, 201].includes(request.status)) resolve(request.response);
      else reject(new Problem(request.status, request.response));
      if (request.status === UNAUTHORIZED) endSession(token);
    };
    request.onerror = () => reject(new Problem(UNREACHABLE));
    request.onabort = () => reject(signal.reason);
    signal.addEventListener('abort', () => request.abort());
    request.send(form);
  });
}
