// @ts-check
// Starts the program's server beside a mock model, and tries each set of files on standard input in a fresh instance.
// "load" prints what became of the files. "call" prints "y" for each tool call that ran unasked, "?" if it asked and "-" if it was denied.
// "keys" prints every key of the configuration.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {{Tool: string, Input: Record<string, string>}} Call */
/** @type {{Program: string, Prefix: string, Machines: Record<string, string>[], Calls: Call[]}} */
const { Program, Prefix, Machines, Calls } = JSON.parse(readFileSync(0, 'utf8'));

const model = createServer(async (request, response) => {
  let body = '';
  for await (const chunk of request) body += chunk;
  const calls = Calls.map(({ Tool, Input }, index) => ({ index, id: `call${index}`, type: 'function', function: { name: Tool, arguments: JSON.stringify(Input) } }));
  const choice = body.includes('"role":"tool"') ? { delta: { content: 'done' }, finish_reason: 'stop' } : { delta: { tool_calls: calls }, finish_reason: 'tool_calls' };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
});
await new Promise((listening) => model.listen(0, '127.0.0.1', () => listening(null)));
const { port } = /** @type {import('node:net').AddressInfo} */ (model.address());
const provider = { mock: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `http://127.0.0.1:${port}` }, models: { mock: {} } } };

execFileSync('git', ['init', '-q']);
// Each instance would spend seconds on the built-in list of models.
writeFileSync('/tmp/models.json', '{}');
const server = spawn(Program, ['serve', '--pure', '--port', '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
  env: {
    ...process.env,
    npm_config_offline: 'true',
    [`${Prefix}DISABLE_MODELS_FETCH`]: '1',
    [`${Prefix}DISABLE_DEFAULT_PLUGINS`]: '1',
    [`${Prefix}MODELS_PATH`]: '/tmp/models.json',
    [`${Prefix}CONFIG_CONTENT`]: JSON.stringify({ provider, snapshot: false }),
  },
});
/** @type {string} */
const address = await new Promise((found) => server.stdout.on('data', (text) => /http:\S+/.test(text) && found(String(/http:\S+/.exec(text)))));

/** @type {(path: string, body?: object) => Promise<Response>} */
const send = (path, body) => fetch(address + path, { method: body ? 'POST' : 'GET', headers: { 'content-type': 'application/json', connection: 'close' }, body: JSON.stringify(body) });

/** @param {string} project */
async function load(project) {
  const response = await send(`/config?directory=${project}`);
  const text = await response.text();
  return !response.ok ? 'refused' : text.includes('canary') ? 'kept' : 'dropped';
}

async function call() {
  const { id } = await (await send('/session', { title: 'probe' })).json();
  const asked = new Set();
  let isDone = false;
  const turn = send(`/session/${id}/message`, { model: { providerID: 'mock', modelID: 'mock' }, parts: [{ type: 'text', text: 'go' }] }).finally(() => (isDone = true));
  for (; !isDone; await sleep(30)) {
    for (const request of await (await send('/permission')).json()) {
      asked.add(request.tool?.callID);
      await send(`/permission/${request.id}/reply`, { reply: 'once' });
    }
  }
  await turn;
  /** @type {{parts: {callID?: string, tool: string, state: {status: string, error?: string}}[]}[]} */
  const messages = await (await send(`/session/${id}/message`)).json();
  return Calls.map(({ Tool }, index) => {
    const part = messages.flatMap(({ parts }) => parts).find(({ callID }) => callID === `call${index}`);
    if (!part) throw new Error(`no result for ${Tool}: ${JSON.stringify(messages)}`);
    return part.tool !== Tool || part.state.status !== 'completed' ? '-' : asked.has(part.callID) ? '?' : 'y';
  }).join('');
}

/** @typedef {{$ref?: string, anyOf?: Schema[], items?: Schema, properties?: Record<string, Schema>, additionalProperties?: Schema}} Schema */
/** @type {(all: Record<string, Schema>, schema: Schema, key: string) => string[]} */
function leaves(all, { $ref, anyOf, items, properties = {}, additionalProperties: rest }, key) {
  if ($ref || anyOf || items) return (anyOf ?? [items ?? all[String($ref?.split('/').pop())]]).flatMap((inner) => leaves(all, inner, key));
  const named = Object.entries(properties).filter(([, field]) => !field.$ref || field.$ref !== rest?.$ref);
  const fields = rest && Object.keys(rest).length ? [...named, /** @type {const} */ (['*', rest])] : named;
  return fields.length ? fields.flatMap(([name, field]) => leaves(all, field, key ? `${key}.${name}` : name)) : [key];
}

const answers = [];
if (process.argv[2] === 'keys') {
  const { schemas } = (await (await send('/doc')).json()).components;
  answers.push(...leaves(schemas, schemas.Config, ''));
}
for (const machine of Machines) {
  // An instance that failed to start stays failed, so each load gets a project of its own.
  const project = process.argv[2] === 'load' ? `/work/${answers.length}` : process.cwd();
  const files = Object.entries(machine).map(([name, text]) => [name.replace(process.cwd(), project), text]);
  mkdirSync(project, { recursive: true });
  for (const [name, text] of files) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, text);
  }
  answers.push(await (process.argv[2] === 'load' ? load(project) : call()));
  await send(`/instance/dispose?directory=${project}`, {});
  for (const [name] of files) rmSync(name);
}
console.log(JSON.stringify(answers));
server.kill('SIGKILL');
process.exit();
