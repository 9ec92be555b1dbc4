// @ts-check
// Puts the questions on stdin to Copilot CLI, through its command line and the public methods of its server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import tls from "node:tls";

/** @typedef {Record<string, string>} Files */
/** @typedef {(method: string, params?: object) => Promise<any>} Call */
/** @typedef {{files?: Files, args?: string[], env?: Record<string, string>, actions?: string[]}} Session */

const program = `/opt/oracles/node_modules/@github/copilot-linux-${process.arch}/copilot`;
const project = process.cwd();
const home = `${process.env.HOME}/.copilot`;
const managed = "/etc/github-copilot/managed-settings.json";
const marks = "/tmp/marks";
const stubs = "/tmp/stubs";

/** @param {string} name @param {string} text */
function write(name, text) {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(name, text, { mode: 0o755 });
}

/** Leaves these files and no others. @param {Files} files */
function lay(files) {
  const ours = ["settings.json", "config.json", "mcp-config.json", "hooks", "extensions"].map((name) => `${home}/${name}`);
  for (const name of [...ours, path.dirname(managed), marks, `${project}/.github`, `${project}/tools`]) {
    fs.rmSync(name, { recursive: true, force: true });
  }
  fs.mkdirSync(marks);
  for (const [name, text] of Object.entries(files)) write(name, text);
}

/** @param {string} url */
function environment(url) {
  // Its HTTP client does not start without a root certificate.
  write("/tmp/root.pem", tls.rootCertificates[0]);
  return { ...process.env, PATH: `${stubs}:${process.env.PATH}`, SSL_CERT_FILE: "/tmp/root.pem", COPILOT_MODEL: "mock", COPILOT_PROVIDER_BASE_URL: url };
}

/** @template T @param {(call: Call) => Promise<T>} use */
async function withServer(use) {
  const env = { ...environment("http://127.0.0.1:9/v1"), COPILOT_OFFLINE: "true", COPILOT_ALLOW_ALL: "true" };
  const server = spawn(program, ["--headless", "--stdio", "--no-auto-update"], { env, stdio: ["pipe", "pipe", "inherit"] });
  let pending = Buffer.alloc(0);
  let sent = 0;
  /** @type {Call} */
  const call = async (method, params = {}) => {
    const request = JSON.stringify({ jsonrpc: "2.0", id: ++sent, method, params });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(request)}\r\n\r\n${request}`);
    for (;;) {
      const start = pending.indexOf("\r\n\r\n") + 4;
      const end = start + Number(/\d+/.exec(pending.subarray(0, start).toString()));
      if (start < 4 || pending.length < end) {
        await once(server.stdout, "readable");
        pending = Buffer.concat([pending, server.stdout.read() ?? Buffer.alloc(0)]);
        if (server.stdout.readableEnded) throw new Error("the server ended");
        continue;
      }
      const message = JSON.parse(pending.subarray(start, end).toString());
      pending = pending.subarray(end);
      if (message.error) throw new Error(message.error.message);
      if (message.id === sent && !message.method) return message.result;
    }
  };
  try {
    return await use(call);
  } finally {
    server.kill();
  }
}

/** @template Q, A @param {Q[]} questions @param {(question: Q) => Promise<A>} ask */
async function inTurn(questions, ask) {
  const answers = [];
  for (const question of questions) answers.push(await ask(question));
  return answers;
}

/** @param {RegExp} list */
function completions(list) {
  return list.exec(execFileSync(program, ["completion", "bash"], { encoding: "utf8" }))?.[1].split(" ") ?? [];
}

/** @param {any} schema @param {string} key @returns {string[]} */
function leaves(schema, key) {
  const fields = Object.entries(schema.properties ?? {});
  return fields.length ? fields.flatMap(([name, field]) => leaves(field, key ? `${key}.${name}` : name)) : [key];
}

/** @param {Call} call */
async function keys(call) {
  const nested = completions(/\*:read\) cfg_values='([^']*)'/);
  const top = Object.keys((await call("user.settings.get")).settings).filter((key) => !nested.some((each) => each.startsWith(`${key}.`)));
  return [
    ...[...top, ...nested].map((key) => `user:${key}`),
    ...(await call("user.settings.listGovernanceKeys")).repo.map((/** @type {string} */ key) => `repository:${key}`),
    ...leaves((await call("managedSettings.schema")).schema, "").map((key) => `managed:${key}`),
  ];
}

/** Whether anything of a file takes effect. @param {Call} call @param {Files} files */
async function loads(call, files) {
  const [[name, text]] = Object.entries(files);
  if (name === managed) return (await call("managedSettings.validate", { content: text })).valid;
  lay(files);
  if (name === `${home}/settings.json`) return Object.values((await call("user.settings.get")).settings).some((setting) => !setting.isDefault);
  if (/mcp/.test(name)) {
    await call("mcp.config.reload");
    return (await call("mcp.discover", { workingDirectory: project })).servers.length > 0;
  }
  return (await call("hooks.discover", { projectPaths: [project] })).hooks.length > 0;
}

/** What the sandbox leaves open, or "off". @param {Call} call @param {Files} files */
async function openings(call, files) {
  lay(files);
  const userSandbox = (await call("user.settings.get")).settings.sandbox.value ?? {};
  const managedSandbox = (await call("managedSettings.validate", { content: files[managed] ?? "{}" })).settings.sandbox ?? {};
  const { sandboxJson } = await call("sandbox.resolveFlooredConfig", { userSandbox, managedSandbox });
  const { network, auth, seatbelt, ...sandbox } = await call("sandbox.settings.applyDefaults", { stored: sandboxJson });
  const open = {
    bypass: sandbox.allowBypass,
    caches: sandbox.allowDevToolAccess,
    gh: auth.gh,
    git: auth.git,
    internet: network.allowOutbound && network.allowedHosts.length === 0,
    keychain: seatbelt.keychainAccess,
    local: network.allowLocalNetwork,
    lsp: !sandbox.sandboxLspServers,
    mcp: !sandbox.sandboxMcpServers,
  };
  return sandbox.enabled ? Object.entries(open).flatMap(([name, isOpen]) => (isOpen ? [name] : [])) : ["off"];
}

/** @param {string} action @param {number} id */
function toolCall(action, id) {
  const [, tool, given] = /^(\w+):(\{.*)/.exec(action) ?? [];
  if (tool) return { id: `call${id}`, type: "function", function: { name: tool, arguments: given } };
  const isFetch = action.startsWith("https://");
  if (!isFetch) write(`${stubs}/${action.split(" ")[0]}`, "#!/bin/sh\necho RAN\n");
  const input = isFetch ? { url: action } : { command: action, description: "probe" };
  return { id: `call${id}`, type: "function", function: { name: isFetch ? "web_fetch" : "bash", arguments: JSON.stringify(input) } };
}

/** @param {string} result */
function decision(result) {
  if (/no interactive user/.test(result)) return "ask";
  if (/was denied|sandbox is active and blocked/.test(result)) return "deny";
  // No host exists here, so a fetch that was let through fails. Nor can the sandbox start, for a command that was.
  if (/^(1\. )?RAN|^Failed to fetch|^<error: .*Bubblewrap/.test(result)) return "allow";
  throw new Error(`no decision in: ${result}`);
}

/** Runs one prompt, to which a mock model answers with the actions. @param {Session} session */
async function run({ files = {}, args = [], env = {}, actions = [] }) {
  lay(files);
  const calls = actions.map(toolCall);
  /** @type {{tool_call_id: string, content: string}[]} */
  let results = [];
  const model = http.createServer(async (request, response) => {
    const { messages } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    results = messages.filter((/** @type {{role: string}} */ message) => message.role === "tool");
    const isDone = results.length === calls.length;
    const message = { role: "assistant", ...(isDone ? { content: "done" } : { content: null, tool_calls: calls }) };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "1", object: "chat.completion", model: "mock", choices: [{ index: 0, message, finish_reason: isDone ? "stop" : "tool_calls" }] }));
  });
  await once(model.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (model.address());
  const cli = spawn(program, ["--no-auto-update", "--stream", "off", "-p", "go", ...args], {
    env: { ...environment(`http://127.0.0.1:${port}/v1`), ...env },
    stdio: ["ignore", "ignore", "inherit"],
  });
  await once(cli, "close");
  model.close();
  const decisions = calls.map(({ id }) => decision(results.find((result) => result.tool_call_id === id)?.content ?? ""));
  return { decisions, started: fs.readdirSync(marks) };
}

/** @type {Record<string, (questions: any[]) => Promise<unknown>>} */
const topics = {
  flags: async () => completions(/opts="([^"]*--yolo[^"]*)"/).filter((word) => word.startsWith("--")),
  keys: () => withServer(keys),
  loads: (questions) => withServer((call) => inTurn(questions, (files) => loads(call, files))),
  openings: (questions) => withServer((call) => inTurn(questions, (files) => openings(call, files))),
  sessions: (questions) => inTurn(questions, run),
};

// A repository's settings are looked for at the root of a git repository.
write(".git/HEAD", "ref: refs/heads/main\n");
for (const dir of [".git/objects", ".git/refs"]) fs.mkdirSync(dir);
console.log(JSON.stringify(await topics[process.argv[2]](JSON.parse(fs.readFileSync(0, "utf8")))));
