// @ts-check
// Prints the names that Gemini CLI declares: `keys` or `flags`.
import { gemini, mainSource } from './program.mjs';

/**
 * @typedef {{properties?: Record<string, Definition>, ref?: string, anyOf?: Definition[], additionalProperties?: Definition}} Definition
 * @param {Definition} definition
 * @param {string} key
 * @returns {string[]}
 */
function keysOf(definition, key) {
  const named = gemini.SETTINGS_SCHEMA_DEFINITIONS[definition.ref ?? ''] ?? definition;
  const members = Object.entries(named.anyOf?.find((/** @type {Definition} */ choice) => choice.properties)?.properties ?? named.properties ?? {});
  if (key === 'mcpServers') return keysOf(named.additionalProperties, 'mcpServers.docs');
  return members.length ? members.flatMap(([name, member]) => keysOf(member, key ? `${key}.${name}` : name)) : [key];
}

function flags() {
  const parser = /\nasync function parseArguments\([^]*?\n}\n/.exec(mainSource)?.[0] ?? '';
  return [...parser.matchAll(/\.option\("([\w-]+)", \{(?:\s+alias: "(\w)")?/g)].flatMap(([, name, letter]) => (letter ? [`--${name}`, `-${letter}`] : [`--${name}`]));
}

console.log((process.argv[2] === 'keys' ? keysOf({ properties: gemini.getSettingsSchema() }, '') : flags()).join('\n'));
process.exit(0);
