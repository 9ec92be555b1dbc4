// @ts-check
// Prints the names that Qwen Code declares: `keys` or `flags`.
import { execFileSync } from 'node:child_process';
import { part, root } from './program.mjs';

/**
 * @typedef {{properties?: Record<string, Definition>}} Definition
 * @param {Definition} definition
 * @param {string} key
 * @returns {string[]}
 */
function keysOf({ properties = {} }, key) {
  const members = Object.entries(properties);
  return members.length ? members.flatMap(([name, member]) => keysOf(member, key ? `${key}.${name}` : name)) : [key];
}

function flags() {
  const help = execFileSync('node', [root + 'cli-entry.js', '--help'], { encoding: 'utf8' });
  return [...help.matchAll(/^ +((?:--?[\w-]+(?:, )?)+)/gm)].flatMap(([, spellings]) => spellings.split(', '));
}

const schema = async () => (await part('cli/src/config/settingsSchema.ts')).getSettingsSchema();
console.log((process.argv[2] === 'keys' ? keysOf({ properties: await schema() }, '') : flags()).join('\n'));
process.exit(0);
