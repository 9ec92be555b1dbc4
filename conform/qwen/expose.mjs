// @ts-check
// A module hook that exports the class which decides calls.

/** @type {import('node:module').LoadHook} */
export async function load(url, context, next) {
  const loaded = await next(url, context);
  const source = Buffer.from(/** @type {Uint8Array} */ (loaded.source) ?? []);
  return source.includes('\nvar PermissionManager = class') ? { ...loaded, source: `${source}\nexport { PermissionManager as ExposedPermissionManager };` } : loaded;
}
