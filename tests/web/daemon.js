// Starts locinetd on a free loopback port, and talks to it beside the page.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BUILD = resolve(ROOT, process.env.LOCINET_BUILD ?? 'build');

/** One user of the API. */
class Client {
  constructor(url, name, token) {
    Object.assign(this, { url, name, token });
  }

  async send(method, path, body) {
    const isJson = body && !(body instanceof FormData);
    const response = await fetch(`${this.url}/v1/${path}`, {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: {
        Authorization: `Bearer ${this.token}`,
        ...(isJson && { 'Content-Type': 'application/json' }),
      },
    });
    const text = await response.text();
    assert.ok(response.ok, text);
    return response.headers.get('Content-Type') === 'application/json' ? JSON.parse(text) : text;
  }

  async upload(name, kind, fileName, text) {
    const form = new FormData();
    form.append('name', name);
    form.append('kind', kind);
    form.append('file', new Blob([text]), fileName);
    return this.send('POST', 'datasets?wait=120', form);
  }

  /** The example's job, with other inputs or parameters, as it is after `wait` seconds. */
  async runExample(type, { inputs, parameters, wait = 120 } = {}) {
    const { jobs } = await this.send('POST', 'example');
    const example = jobs.find((job) => job.type === type);
    const request = {
      type,
      inputs: { ...example.inputs, ...inputs },
      parameters: parameters ?? example.parameters,
    };
    return this.send('POST', `jobs?wait=${wait}`, request);
  }
}

/** `program` is a path within the build folder. */
export async function startDaemon(program = 'locinetd') {
  const folder = await mkdtemp(join(tmpdir(), 'locinet-page-'));
  const [state, config] = [join(folder, 'state'), join(folder, 'locinetd.conf')];
  await writeFile(config, '');
  const flags = [
    '--config',
    config,
    '--state-dir',
    state,
    '--listen',
    '127.0.0.1:0',
    '--workers',
    '2',
  ];
  const child = spawn(join(BUILD, program), flags, { stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(child, 'exit');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  assert.ok(line, 'the daemon did not start');
  const url = line.split(' ').at(-1);
  const admin = new Client(
    url,
    'admin',
    (await readFile(join(state, 'admin.token'), 'utf8')).trim(),
  );
  let n_users = 0;
  return {
    url,
    admin,
    async newUser(fields = {}) {
      const { name, token } = await admin.send('POST', 'users', {
        name: `user${++n_users}`,
        ...fields,
      });
      return new Client(url, name, token);
    },
    async stop() {
      child.kill();
      const [status] = await ended;
      await rm(folder, { recursive: true });
      assert.equal(status, 0);
    },
  };
}
