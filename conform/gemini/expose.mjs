// @ts-check
// A module hook. The bundle keeps its start-up steps to itself, so each is put on `globalThis.gemini` as it loads.

const steps = ['_doLoadSettings', 'getSettingsSchema', 'parseArguments', 'loadCliConfig', 'loadPoliciesFromToml', 'HookRegistry', 'Storage'];

/** @type {import('node:module').LoadHook} */
export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (!url.includes('/bundle/') || !loaded.source) return loaded;
  const source = Buffer.from(/** @type {Uint8Array} */ (loaded.source)).toString();
  const own = steps.filter((name) => [`\nfunction ${name}(`, `\nasync function ${name}(`, `\nvar ${name} = class`].some((start) => source.includes(start)));
  if (source.includes('\nvar SETTINGS_SCHEMA_DEFINITIONS =')) own.push('SETTINGS_SCHEMA_DEFINITIONS');
  if (source.includes('\nvar loadedTrustedFolders;')) own.push('forgetTrust() { loadedTrustedFolders = undefined; }');
  return { ...loaded, source: `${source}\nObject.assign((globalThis.gemini ??= {}), { ${own} });` };
}
