// @ts-check
// Loads Gemini CLI without starting it.
import { readFileSync } from 'node:fs';
import { register } from 'node:module';

const bundle = '/opt/oracles/node_modules/@google/gemini-cli/bundle/';
register('./expose.mjs', import.meta.url);
const main = /import\("\.\/(gemini-\w+\.js)"\)/.exec(readFileSync(bundle + 'gemini.js', 'utf8'))?.[1];
await import(bundle + main);

/** The steps that expose.mjs lists. */
export const gemini = Reflect.get(globalThis, 'gemini');
export const mainSource = readFileSync(bundle + main, 'utf8');
