// @ts-check
// Takes Qwen Code through its start for each session in /tmp/sessions.json, and writes what holds in each to /tmp/answers.json.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { part } from './program.mjs';

/** @typedef {{files?: Record<string, string>, args?: string[], calls?: string[], untrusted?: boolean}} Session */

const { loadSettings } = await part('cli/src/config/settings.ts');
const { loadCliConfig, parseArguments } = await part('cli/src/config/config.ts');
const { ExposedPermissionManager: PermissionManager } = await part('core/src/permissions/permission-manager.ts');
const { resetTrustedFoldersForTesting } = await part('cli/src/config/trustedFolders.ts');

// It only asks an engine for its version here, and starts no container.
mkdirSync('/tmp/bin');
for (const engine of ['docker', 'podman']) writeFileSync(`/tmp/bin/${engine}`, '#!/bin/sh\n', { mode: 0o755 });
process.env.PATH = `/tmp/bin:${process.env.PATH}`;

const exit = process.exit;
process.exit = () => {
  throw new Error('it exits');
};

/** @param {string} call */
function requestOf(call) {
  const [name, filePath] = call.split(' ');
  if (name.startsWith('mcp_')) return { toolName: name.replaceAll('_', '__') };
  if (name === 'web_fetch') return { toolName: name, domain: 'docs.example.com' };
  return name === 'read_file' ? { toolName: name, filePath } : { toolName: 'run_shell_command', command: call };
}

/** @param {Session} session */
async function start({ files = {}, args = [], calls = [], untrusted }) {
  for (const dir of ['/home/user/.qwen', '/etc/qwen-code', '/work/project/.qwen']) rmSync(dir, { recursive: true, force: true });
  const trust = untrusted ? {} : { '/home/user/.qwen/trustedFolders.json': '{"/work/project": "TRUST_FOLDER"}' };
  for (const [name, text] of Object.entries({ ...trust, ...files })) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, text);
  }
  delete process.env.QWEN_SANDBOX;
  resetTrustedFoldersForTesting?.();
  process.stdin.isTTY = true;
  process.argv = ['node', 'qwen', ...args];
  const settings = loadSettings(process.cwd());
  // It sets aside a project's file that does not parse, and starts without it.
  if (Object.keys(files).some((name) => readFileSync(name, 'utf8') === '{}' && files[name] !== '{}')) return 'refused';
  const config = await loadCliConfig(settings.merged, await parseArguments());
  const rules = new PermissionManager(config);
  rules.initialize();
  const commands = config.getShellExecutionSandbox();
  const traits = {
    sandbox: config.getSandbox() || commands,
    'closed-network': commands?.network === 'closed',
    // That sandbox runs no hooks, whatever is set.
    'hooks-off': config.getDisableAllHooks() && !commands,
    'trusts-unasked': untrusted && settings.isTrusted,
    'more-folders': settings.merged.context?.includeDirectories?.includes?.('/srv/data'),
    'model-approves': config.getApprovalMode() === 'auto',
    yolo: config.getApprovalMode() === 'yolo',
  };
  const decisions = [];
  for (const request of calls.map(requestOf)) {
    const isOffered = (await rules.isToolEnabled(request.toolName)) && !config.getDisabledTools().has(request.toolName);
    decisions.push(isOffered ? (await rules.evaluate(request)).replace('default', 'ask') : 'deny');
  }
  return [...Object.entries(traits).flatMap(([trait, holds]) => (holds ? [trait] : [])).sort(), ...decisions].join(' ');
}

const answers = [];
for (const session of JSON.parse(readFileSync('/tmp/sessions.json', 'utf8'))) {
  answers.push(await start(session).catch(() => 'refused'));
}
writeFileSync('/tmp/answers.json', JSON.stringify(answers));
exit(0);
