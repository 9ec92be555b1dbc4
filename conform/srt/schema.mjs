// @ts-check
// "keys" prints every key of the settings. "load" says of each text on standard input whether the program's loader takes it.
import { readFileSync, writeFileSync } from 'node:fs';
import { SandboxRuntimeConfigSchema } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-config.js';
import { loadConfig } from '@anthropic-ai/sandbox-runtime/dist/utils/config-loader.js';

/** @typedef {{shape?: () => Record<string, Schema>, options?: Schema[], innerType?: Schema, schema?: Schema, type?: Schema}} Definition */
/** @typedef {{_def: Definition}} Schema */

/** @type {(schema: Schema, key: string) => string[]} */
function leaves({ _def: of }, key) {
  const inner = of.innerType ?? of.schema ?? of.type;
  if (inner) return leaves(inner, key);
  if (of.options) return of.options.flatMap((option) => leaves(option, key));
  if (of.shape) return Object.entries(of.shape()).flatMap(([name, field]) => leaves(field, key ? `${key}.${name}` : name));
  return [key];
}

/** @type {(text: string) => boolean} */
function loads(text) {
  writeFileSync('/tmp/settings.json', text);
  return loadConfig('/tmp/settings.json').kind === 'ok';
}

console.log(JSON.stringify(process.argv[2] === 'keys' ? leaves(SandboxRuntimeConfigSchema, '') : JSON.parse(readFileSync(0, 'utf8')).map(loads)));
