package source_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/source"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

var (
	callees = strings.Fields(`subprocess.run os.execvp os.system asyncio.create_subprocess_exec run_elsewhere sandbox.exec box.commands.run box.files.write box.upload_file
		box.process.execute_session_command engine.containers.run engine.createContainer engine.networks.create container.exec_run container.put_archive
		claude_agent_sdk.query ClaudeAgentOptions codex_sdk.Codex().start_thread e2b.Sandbox modal.Sandbox.create daytona.Daytona().create
		open json.dump path.write_text open(u,"w").write requests.post urllib.request.urlretrieve http.client.HTTPSConnection eval`)
	keys = strings.Fields(`cmd command args env envs image name volumes mounts ports secrets options settings permission_mode allowed_tools mcp_servers can_use_tool
		extra_args config network cidr_allowlist entrypoint host_config headers url shell`)
	values = []string{
		`"claude"`, `"claude --yolo"`, `""`, "None", "True", "u", "os.environ", "[]", "{}", "[*u]", "{**u}", `["docker", "run", "--rm", u]`, `["--permission-mode", u]`,
		`{"a": {"bind": u}}`, `[{"Source": u}, (u, u), None]`, "modal.Secret.from_dict()", "Mount()", "modal.Image.from_registry()", `"{}"`, "lambda: None", `f"{u}"`,
	}
)

func TestAnyCallGivesWholeCommands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	registry := builtin.Registry()
	for range 1500 {
		text := pick([]string{"", "import e2b\nbox = e2b.Sandbox()\n", "container = engine.containers.run()\n"})
		for range 3 {
			var arguments []string
			for range random.IntN(3) {
				arguments = append(arguments, pick(values))
			}
			for range random.IntN(4) {
				arguments = append(arguments, pick(keys)+"="+pick(values))
			}
			text += fmt.Sprintf("%s(%s)\n", pick(callees), strings.Join(arguments, ", "))
		}
		program := code.Run(code.Languages[0], doc.NewSource("a.py", text), code.Environment{Budget: &budget.Budget{}})
		reading := source.Read(program, source.Options{Unasked: random.IntN(2) == 0, Launches: func(string) bool { return true }})
		ctx := analyzers.NewContext(&analyzers.Target{Tree: fstest.MapFS{}}, registry)
		reading.Finish(ctx, ctx.FileSubject("a.py"))
		for _, command := range reading.Commands {
			if program.Failure != nil || len(command.Lines) == 0 || command.Lines[0][0].At.Line == 0 {
				t.Fatalf("a command has no place in:\n%s", text)
			}
		}
	}
}
