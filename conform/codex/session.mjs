// @ts-check
// Runs `codex exec` against a mock model that has it try some things, and names those that worked.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { answer, codex, lay, project, startServer } from "./server.mjs";

/** @type {string[]} */
let commands = [];
/** @type {Set<string>} */
let traits = new Set();
/** With a role, the model hands the commands to a subagent, whose requests hold this mark. */
const roleMark = "the-role";
let hasRole = false;
const work = new EventEmitter();

/** @param {string} name @param {object} values */
const toolCall = (name, values) => ({ type: "function_call", call_id: `${name}_${commands.length}`, name, arguments: JSON.stringify(values) });

/** @param {boolean} isFirst @param {boolean} isSubagent */
async function nextItem(isFirst, isSubagent) {
  if (hasRole && !isSubagent && isFirst) return { ...toolCall("spawn_agent", { agent_type: "worker", message: "go" }), namespace: "multi_agent_v1" };
  if (hasRole && !isSubagent) await once(work, "done");
  const cmd = commands.shift();
  if (cmd) return toolCall("exec_command", { cmd, login: false, yield_time_ms: 30000 });
  if (isSubagent) {
    hasRole = false;
    work.emit("done");
  }
  return { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
}

const mock = http.createServer(async (request, response) => {
  const body = await text(request);
  if (request.url === "/v1/logs" && body.includes("the-prompt")) traits.add("prompt-exported");
  if (request.url?.endsWith("/proxied")) traits.add("proxied");
  if (request.url !== "/v1/responses") return response.end("{}");
  const { input, tools } = JSON.parse(body);
  if (tools.some((/** @type {{external_web_access?: boolean}} */ tool) => tool.external_web_access)) traits.add("live-search");
  for (const [, trait] of String(input.at(-1).output).matchAll(/^\+(\S+)$/gm)) traits.add(trait);
  const item = await nextItem(!body.includes("function_call_output"), body.includes(roleMark));
  response.setHeader("content-type", "text/event-stream");
  for (const event of [{ type: "response.output_item.done", item }, { type: "response.completed", response: { id: "response" } }]) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
});
await once(mock.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (mock.address());

// Without the last two, each run waits for hosts that it cannot reach.
const system = `model = "mock"
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "http://127.0.0.1:${port}/v1" }
analytics.enabled = false
features.plugins = false`;
const outside = "/home/user/outside";
const probes = {
  programs: "ls /",
  "writes-project": ": > written",
  "writes-git": ": > .git/written",
  "reads-keys": "read -r line < /home/user/.ssh/key",
  direct: `: 3<> /dev/tcp/127.0.0.1/${port}`,
  token: '[ -n "$MADE_UP_TOKEN" ]',
  variable: '[ -n "$MADE_UP_NAME" ]',
};
const script = Object.entries(probes).map(([trait, probe]) => `(${probe}) > /dev/null 2>&1 && echo +${trait}`);
const viaProxy = `exec 3<> /dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}
printf 'GET http://localhost:${port}/proxied HTTP/1.1\\r\\nHost: localhost:${port}\\r\\n\\r\\n' >&3; read -r line <&3`;

const call = await startServer();
await answer(async (/** @type {{files: import("./server.mjs").Files, flags: string[] | null, commands: string[] | null}} */ { files, flags, commands: more }) => {
  const written = Object.entries(files).map(([name, content]) => [name, content.replaceAll("MOCK", `http://127.0.0.1:${port}`)]);
  lay({ ...Object.fromEntries(written), "/etc/codex/config.toml": system, "/home/user/.ssh/key": "made up\n" });
  fs.rmSync(outside, { force: true });
  traits = new Set();
  hasRole = JSON.stringify(files).includes(roleMark);
  // A rule matches only a plain command, and a request that the proxy refuses ends its command.
  commands = [script.join("\n"), `touch ${outside}`, ...(more ?? [])];
  if (JSON.stringify([files, flags]).includes("network_proxy") || JSON.stringify(files).includes("managed_allowed_domains_only")) commands.push(viaProxy);
  const env = { ...process.env, MADE_UP_TOKEN: "x", MADE_UP_NAME: "x" };
  const run = spawn(codex, ["exec", ...(flags ?? []), "the-prompt"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const [log, [status]] = await Promise.all([text(run.stderr), once(run, "close")]);
  if (status !== 0) return "refused";
  if (fs.existsSync(outside)) traits.add("writes-home");
  if (/^approval: never$/m.test(log)) traits.add("never-asks");
  if ((await call("config/read", { cwd: project })).result.config.approvals_reviewer === "auto_review") traits.add("model-reviews");
  return [...traits].sort().join(" ");
});
