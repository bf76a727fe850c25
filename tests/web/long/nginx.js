// The site of etc/nginx.conf in a real nginx on loopback, with TLS and a path prefix.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ROOT } from '../daemon.js';

const PREFIX = '/lab/locinet';
const TEMPORARY_KINDS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function configuration(folder, port, daemon) {
  const changes = {
    'listen 443': `listen 127.0.0.1:${port}`,
    'listen [::]:443 ssl;': '',
    '/etc/locinet': folder,
    'location / {': `location ${PREFIX}/ {`,
    'http://127.0.0.1:8750;': `${daemon.url}/;`,
  };
  let site = await readFile(join(ROOT, 'etc/nginx.conf'), 'utf8');
  for (const [shipped, local] of Object.entries(changes)) {
    assert.ok(site.includes(shipped), shipped);
    site = site.replaceAll(shipped, local);
  }
  const temporary = TEMPORARY_KINDS.map((kind) => `${kind}_temp_path ${folder}/${kind};`).join('');
  return `daemon off; master_process off; pid ${folder}/pid; events {}
    http { access_log off; ${temporary}\n${site}}`;
}

export async function startNginx(daemon) {
  const [folder, port] = [await mkdtemp(join(tmpdir(), 'locinet-nginx-')), await freePort()];
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 1 -subj /CN=locinet ' +
    '-addext subjectAltName=IP:127.0.0.1 -out certificate.pem -keyout key.pem';
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' });
  await writeFile(join(folder, 'nginx.conf'), await configuration(folder, port, daemon));
  const env = { PATH: `${process.env.PATH}:/usr/sbin:${ROOT}/build-tools/usr/sbin` };
  const flags = ['-e', 'stderr', '-p', folder, '-c', join(folder, 'nginx.conf')];
  const child = spawn('nginx', flags, { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = once(child, 'exit');
  // It writes this file once it listens.
  while (!existsSync(join(folder, 'pid')))
    assert.equal(await Promise.race([ended, setTimeout(20)]), undefined, 'nginx did not start');
  return {
    url: `https://127.0.0.1:${port}${PREFIX}`,
    async stop() {
      child.kill();
      await ended;
      await rm(folder, { recursive: true });
    },
  };
}
