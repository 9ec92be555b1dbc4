// @ts-check
// Loads parts of Qwen Code without starting it.
import { readdirSync, readFileSync } from 'node:fs';
import { register } from 'node:module';

register('./expose.mjs', import.meta.url);
export const root = '/opt/oracles/node_modules/@qwen-code/qwen-code/';
const chunks = readdirSync(root + 'chunks').filter((name) => name.startsWith('chunk-'));

/**
 * Imports the chunk that holds a module of the source.
 * @param {string} module
 */
export function part(module) {
  return import(root + 'chunks/' + chunks.find((name) => readFileSync(root + 'chunks/' + name).includes(`\n// packages/${module}\n`)));
}
