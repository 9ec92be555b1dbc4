// @ts-check
// Takes Gemini CLI through its start for each session in /tmp/sessions.json, and writes what holds in each to /tmp/answers.json.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gemini } from './program.mjs';

/** @typedef {{files?: Record<string, string>, args?: string[], calls?: string[], untrusted?: boolean}} Session */

// It only looks for an engine here, and starts none.
mkdirSync('/tmp/bin');
for (const engine of ['docker', 'podman', 'lxc']) writeFileSync(`/tmp/bin/${engine}`, '', { mode: 0o755 });
process.env.PATH = `/tmp/bin:${process.env.PATH}`;

console.debug = console.log = console.warn = () => {};
const exit = process.exit;
process.exit = () => {
  throw new Error('it exits');
};

/** @param {Session} session */
async function start({ files = {}, args = [], calls = [], untrusted }) {
  for (const dir of ['/home/user/.gemini', '/etc/gemini-cli', '/work/project/.gemini', '/work/project/rules']) rmSync(dir, { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, text);
  }
  delete process.env.GEMINI_SANDBOX;
  process.env.GEMINI_CLI_TRUST_WORKSPACE = untrusted ? '' : 'true';
  gemini.forgetTrust();
  process.argv = ['node', 'gemini', '--prompt-interactive', 'hello', ...args];
  const settings = gemini._doLoadSettings(process.cwd());
  const config = await gemini.loadCliConfig(settings.merged, 'session', await gemini.parseArguments(settings.merged), { skipExtensions: true, worktreeSettings: false, loadedSettings: settings });
  await config.storage.initialize();
  const tools = await config.createToolRegistry();
  const hooks = new gemini.HookRegistry(config);
  await hooks.initialize();
  const { errors } = await gemini.loadPoliciesFromToml([gemini.Storage.getUserPoliciesDir()], () => 4);
  const traits = {
    'drops-policy': errors.some((/** @type {{errorType: string}} */ error) => ['schema_validation', 'toml_parse'].includes(error.errorType)),
    sandbox: config.getSandboxEnabled(),
    'closed-network': config.getSandboxEnabled() && !config.getSandboxNetworkAccess(),
    redacts: config.sanitizationConfig.enableEnvironmentVariableRedaction,
    'hooks-off': !config.getEnableHooks(),
    hook: hooks.getAllHooks().length > 0,
    'trusts-unasked': untrusted && config.trustedFolder,
    'sends-prompts': config.getTelemetryEnabled() && config.getTelemetryLogPromptsEnabled() && config.getTelemetryTarget() === 'gcp',
    'more-folders': config.getPendingIncludeDirectories().includes('/srv/data'),
    yolo: config.getApprovalMode() === 'yolo',
  };
  // The checkers want a model, and can only refuse more.
  config.getPolicyEngine().checkerRunner = undefined;
  const decisions = [];
  for (const call of calls) {
    const name = /^(web_fetch|mcp_\w+)$/.test(call) ? call : 'run_shell_command';
    const { decision } = await config.getPolicyEngine().check({ name, args: name === call ? {} : { command: call } });
    decisions.push(name.startsWith('mcp_') || tools.getTool(name) ? decision.replace('_user', '') : 'deny');
  }
  return [...Object.entries(traits).flatMap(([trait, holds]) => (holds ? [trait] : [])).sort(), ...decisions].join(' ');
}

const answers = [];
for (const session of JSON.parse(readFileSync('/tmp/sessions.json', 'utf8'))) {
  answers.push(await start(session).catch(() => 'refused'));
}
writeFileSync('/tmp/answers.json', JSON.stringify(answers));
exit(0);
