// @ts-check
// Lays out the files of one question at a time, and talks to `codex app-server`, which reads them anew for each request.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

/** @typedef {Record<string, string>} Files */

const platform = `/opt/oracles/node_modules/@openai/codex-linux-${process.arch}/vendor`;
export const codex = `${platform}/${fs.readdirSync(platform)[0]}/bin/codex`;
export const project = "/work/project";

/** @type {string[]} */
let laid = [];

/** Replaces the files of the last question. @param {Files} files */
export function lay(files) {
  for (const name of laid) fs.rmSync(name, { force: true });
  laid = Object.keys(files);
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(name), { recursive: true });
    fs.writeFileSync(name, text);
  }
}

export async function startServer() {
  const server = spawn(codex, ["app-server"], { stdio: ["pipe", "pipe", "ignore"] });
  /** @type {Map<number, (reply: {result?: any, error?: {message: string}}) => void>} */
  const waiting = new Map();
  readline.createInterface({ input: server.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (!message.method) waiting.get(message.id)?.(message);
  });
  /** @param {string} method @param {object} params @returns {Promise<{result?: any, error?: {message: string}}>} */
  const call = (method, params) =>
    new Promise((resolve) => {
      waiting.set(waiting.size, resolve);
      server.stdin.write(JSON.stringify({ id: waiting.size - 1, method, params }) + "\n");
    });
  await call("initialize", { clientInfo: { name: "conform", version: "1" }, capabilities: { experimentalApi: true } });
  return call;
}

/** Prints the answer to each question on standard input. @param {(question: any) => Promise<unknown>} ask */
export async function answer(ask) {
  const answers = [];
  for (const question of JSON.parse(fs.readFileSync(0, "utf8"))) answers.push(await ask(question));
  process.stdout.write(JSON.stringify(answers), () => process.exit());
}
