// @ts-check
// Asks Codex what it makes of some files, without running a session. The argument names the task.
import { spawnSync } from "node:child_process";
import { answer, codex, lay, project, startServer } from "./server.mjs";

const call = await startServer();

/** @type {Record<string, (question: {files: import("./server.mjs").Files, commands: string[]}) => Promise<unknown>>} */
const tasks = {
  async loads({ files }) {
    if (Object.keys(files).some((name) => name.endsWith("hooks.json"))) {
      const { result } = await call("hooks/list", { cwds: [project] });
      return !result.data[0].warnings.some((/** @type {string} */ warning) => warning.startsWith("failed to parse"));
    }
    return !(await call("config/read", { cwd: project })).error;
  },
  settings: async () => (await call("config/read", { cwd: project })).result.config,
  requirements: async () => (await call("configRequirements/read", {})).result.requirements,
  async inForce() {
    const { result } = await call("thread/start", { cwd: project, ephemeral: true });
    if (!result) return "refused";
    await call("thread/unsubscribe", { threadId: result.thread.id });
    return `${result.sandbox.type === "dangerFullAccess" ? "unconfined" : "confined"} ${result.approvalsReviewer}`;
  },
  async decide({ files, commands }) {
    return commands.map((command) => {
      const check = spawnSync(codex, ["execpolicy", "check", "--rules", Object.keys(files)[0], "--", ...command.split(" ")]);
      return check.status === 0 ? (JSON.parse(check.stdout.toString()).decision ?? "none") : "refused";
    });
  },
};

await answer((question) => {
  lay(question.files);
  return tasks[process.argv[2]](question);
});
