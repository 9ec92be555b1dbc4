package script

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/source"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

func (r reader) codeFormats() []analyzers.Format {
	var formats []analyzers.Format
	cues := append([]string{analyzers.AgentCue}, confiningWords...)
	for _, language := range code.Languages {
		if last := len(formats) - 1; last < 0 || formats[last].Name != source.FormatOf(language) {
			formats = append(formats, analyzers.Format{Name: source.FormatOf(language), Cues: cues, Sniff: mayLaunch, Analyze: r.code})
		}
		for extension := range strings.FieldsSeq(language.Extensions) {
			formats[len(formats)-1].Candidates = append(formats[len(formats)-1].Candidates, "*"+extension)
		}
	}
	return append(formats, analyzers.Format{Name: "code-executable", Candidates: []string{analyzers.NoExtension}, Analyze: r.code, Cues: cues, Sniff: func(text string) bool {
		_, isCode := code.LanguageOf("", text)
		return isCode && mayLaunch(text)
	}})
}

var (
	// startingWords are how code starts a program, makes a sandbox or writes a file.
	startingWords = []string{
		"subprocess", "spawn", "Spawn", "exec", "Exec", "os.system", "popen", "$`", ".Command", "-sdk", "_sdk", "Sandbox", "sandbox", "ontainer", "daytona",
		"write", "Write", "json.dump", `"--`, "'--", `"-v"`, "'-v'", "\nRUN ", `"-p"`, "'-p'", "--dangerously", "--permission-mode", "--yolo", "ypassPermissions", "danger-full",
	}
	// confiningWords show a container or a sandbox in a file that names no agent.
	confiningWords = []string{
		`"docker"`, `'docker'`, `"podman"`, `'podman'`, "docker run", "podman run", "bwrap", "sandbox-exec", "firejail", "(version 1)",
		"containers.run", "containers.create", "create_container", "createContainer", "ContainerCreate", "Sandbox.create", "daytona.create", "getSandbox(", "limactl", "commands.run(",
	}
)

// mayLaunch spares parsing a file that names no agent, engine or sandbox.
func mayLaunch(text string) bool {
	return unread.NamesAgent(text) && has.Any(text, startingWords...) || has.Any(text, confiningWords...)
}

// code reads a launcher. A file that turns out to be none is left to the lookout, as if no format had taken it.
func (r reader) code(ctx *analyzers.Context, file *analyzers.File) {
	language, isCode := code.LanguageOf(file.Path, file.Text)
	lookout := unread.Lookout{}
	isWanted := isCode && lookout.Wants(file.Path)
	if isWanted && knowledge.IsTest(file.Path) {
		// What a test only expects, or feeds to the code under it, starts nothing.
		_, isWanted = lookout.Find(ctx.Tree, file.Path, file.Text)
	}
	if !isWanted || !r.Code(ctx, file, language, analyzers.Setting{Dir: ".", Phase: fact.PhaseManual}) {
		ctx.Sources.GiveUp(file)
	}
}
