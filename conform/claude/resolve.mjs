// @ts-check
// Reads a list of {path, text} from one file, and writes to another the settings that the SDK takes from each alone.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { resolveSettings } from "@anthropic-ai/claude-agent-sdk/core";

/** @type {{path: string, text: string}[]} */
const files = JSON.parse(readFileSync(process.argv[2], "utf8"));
const results = [];
for (const { path, text } of files) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  results.push((await resolveSettings({ cwd: process.cwd() })).effective);
  rmSync(path);
}
writeFileSync(process.argv[3], JSON.stringify(results));
