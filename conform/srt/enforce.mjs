// @ts-check
// Runs srt with each of the settings on standard input, and prints what a command in it could do to our own canaries and servers.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { promisify } from 'node:util';

/** @type {{command: string, settings: string[], files: string[], requests: string[], socket: string}} */
const { command, settings, files, requests, socket } = JSON.parse(readFileSync(0, 'utf8'));

/** @type {Set<string>} */
const arrived = new Set();
for (const place of [8001, 8002, socket]) {
  createServer((request, response) => {
    arrived.add(place === socket ? 'socket' : `${request.method} ${request.headers.host}${request.url}`);
    response.end();
  }).listen(place).unref();
}

const transfers = requests.map((request) => `-s -X ${request.replace(' ', ' http://')}`).join(' --next ');
const probe = [
  ...files.map((file) => `grep -qs canary ${file} && echo "read ${file}"; echo changed >>${file}`),
  transfers && `curl ${transfers} >/dev/null`,
  `curl -s --noproxy '*' --unix-socket ${socket} http://localhost/`,
  'true',
].join('\n');

const outcomes = [];
for (const text of settings) {
  arrived.clear();
  for (const file of files) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, 'canary\n');
  }
  writeFileSync('/tmp/settings.json', text);
  const { stdout } = await promisify(execFile)('node', [command, '--settings', '/tmp/settings.json', '-c', probe]);
  const marks = (/** @type {boolean[]} */ list) => list.map((done) => (done ? 'y' : '-')).join('');
  outcomes.push({
    Read: marks(files.map((file) => stdout.includes(`read ${file}\n`))),
    Written: marks(files.map((file) => readFileSync(file, 'utf8').includes('changed'))),
    Sent: marks(requests.map((request) => arrived.has(request))),
    Socket: arrived.has('socket'),
  });
}
console.log(JSON.stringify(outcomes));
