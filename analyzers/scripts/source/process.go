package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// processCalls start a program. Each is a call's name, or the start of several.
var processCalls = strings.Fields(`subprocess.run subprocess.call subprocess.check_ subprocess.Popen subprocess.get asyncio.create_subprocess_
	asyncio.subprocess.create_subprocess_ os.system os.popen os.exec os.spawn os.posix_spawn pty.spawn pexpect.spawn pexpect.run pexpect.popen_spawn.
	ptyprocess.PtyProcess anyio.run_process anyio.open_process trio.run_process
	child_process.spawn child_process.exec child_process.fork execa cross-spawn nano-spawn tinyexec. node-pty.spawn @lydell/node-pty.spawn bun-pty.spawn
	Bun.spawn Bun.$ bun.spawn bun.$ Deno.Command Deno.run zx.$ @david/dax jsr:@david/dax shelljs.exec @actions/exec.
	os/exec.Command syscall.Exec syscall.ForkExec golang.org/x/sys/unix.Exec os.StartProcess`)

// replacesProcess are those whose arguments start with the name that the program sees itself by.
var replacesProcess = strings.Fields("os.exec os.spawn os.posix_spawn syscall. golang.org/x/sys/unix. os.StartProcess")

func isProcess(call *code.Call) bool {
	isOnResult := strings.Contains(call.Name, "()") && !call.IsTagged
	return has.AnyPrefix(call.Name, processCalls...) && !isOnResult || call.IsTagged && has.AnySuffix(call.Name, "$", "$()")
}

func (r *Reading) process(call *code.Call) bool {
	if !isProcess(call) {
		return false
	}
	r.start(call, func(form code.Form) []*code.Data { return r.commandLine(form) })
	return true
}

// start states the command that each form of a call gives.
func (r *Reading) start(call *code.Call, lineOf func(code.Form) []*code.Data) {
	forms, isPartial := call.Forms()
	var lines [][]*code.Data
	var environment []shell.Assignment
	for _, form := range forms {
		words := r.withWrittenFiles(r.withProgram(lineOf(form)))
		if len(words) == 0 || !r.Unasked && !r.isWanted(words) {
			continue
		}
		r.checkResolved(words)
		lines, environment = append(lines, words), append(environment, r.assignments(form.Options().Get("env"))...)
	}
	command := r.add(call, lines...)
	command.Partial, command.Assignments = isPartial, environment
	if len(lines) == 0 {
		return
	}
	options := forms[0].Options()
	if dir := options.Get("cwd", "dir"); dir.IsKnown() {
		command.Dir = shell.Resolve(dir.Text(), r.Dir)
	}
	if input := options.Get("input"); input != nil && r.Unasked {
		command.Feed(r.word(input))
	}
}

// isWanted picks the commands of a file that runs only when someone starts it.
func (r *Reading) isWanted(words []*code.Data) bool {
	if script := code.Joined(words[0].Span, words, " "); has.Any(script.Text(), "tar ") {
		r.packed = append(r.packed, archived(script.Fields())...)
	}
	return isLauncher(words[0].Text()) || r.Launches(code.Joined(words[0].Span, words, " ").Text())
}

// commandLine finds the words in the arguments, whichever way a library takes them.
func (r *Reading) commandLine(form code.Form) []*code.Data {
	if form.IsTagged {
		return script(pasted(form.Arguments[0]))
	}
	arguments := slices.DeleteFunc(slices.Clone(form.Arguments), func(each *code.Data) bool { return each.Is(code.Object) || isContext(each) })
	if len(arguments) == 0 {
		options := form.Options()
		arguments = slices.DeleteFunc([]*code.Data{options.Get("cmd", "command", "argv", "executable", "bin", "binary"), options.Get("args")}, isAbsent)
	} else if given := form.Options().Get("args"); given != nil && len(arguments) == 1 {
		arguments = append(arguments, given)
	}
	var words []*code.Data
	switch {
	case len(arguments) == 0:
		return nil
	case arguments[0].Is(code.List):
		words = arguments[0].Items
	case len(arguments) > 1 && (arguments[1].Is(code.List) || takesList(form, arguments[1])):
		words = slices.Concat(arguments[:1], spread(arguments[1]))
	case len(arguments) > 1 && isVariadic(form):
		words = arguments
	case arguments[0].Is(code.Text) && strings.ContainsAny(arguments[0].Text(), " \n;|"):
		return script(arguments[0])
	default:
		words = arguments[:1]
	}
	if has.AnyPrefix(form.Name, replacesProcess...) && len(words) > 1 {
		words = withoutOwnName(words)
	}
	if form.Options().Get("shell").Present() && r.Language.Family == code.JavaScript && form.Options().Get("shell").Text() != "false" && !words[0].Is(code.Unknown) {
		return script(code.Joined(form.Span, words, " "))
	}
	return slices.DeleteFunc(slices.Clone(words), isAbsent)
}

func isAbsent(value *code.Data) bool { return !value.Present() }

// isContext recognises what Go passes first, and the mode that os.spawn takes.
func isContext(value *code.Data) bool {
	return value.Is(code.Unknown) && (has.AnyPrefix(value.Path(), "context.", "os.P_") || has.AnySuffix(strings.ToLower(value.Text()), "ctx}", "context}"))
}

// takesList reports whether an unknown second argument is where a call takes its list of arguments.
func takesList(form code.Form, second *code.Data) bool {
	return second.Is(code.Unknown) && !isVariadic(form) && second.Path() != "function" && !has.Field("exec execSync", form.Method()) &&
		!has.Any(strings.ToLower(second.Text()), "opt", "config", "cwd", "dir", "timeout")
}

func isVariadic(form code.Form) bool {
	isText := func(each *code.Data) bool { return each.Is(code.Text) }
	return has.AnyPrefix(form.Name, "os/exec.", "os.execl", "os.spawnl") || strings.HasSuffix(form.Name, "_exec") ||
		!isProcess(form.Call) && len(form.Arguments) > 1 && slices.ContainsFunc(form.Arguments[1:], isText) && !strings.Contains(form.Arguments[0].Text(), " ")
}

func spread(arguments *code.Data) []*code.Data {
	if arguments.Is(code.List) {
		return arguments.Items
	}
	many := *arguments
	many.IsSpread = true
	return []*code.Data{&many}
}

// withoutOwnName keeps whichever of the path and the first argument says more.
func withoutOwnName(words []*code.Data) []*code.Data {
	switch {
	case words[1].IsSpread:
		return words
	case words[0].IsKnown():
		return slices.Delete(slices.Clone(words), 1, 2)
	}
	return words[1:]
}

func script(text *code.Data) []*code.Data {
	if text == nil {
		return nil
	}
	return line(code.TextAt(text.Span, ""), "sh -c", text)
}

// pasted puts a tagged template together. Its tag quotes each value, and gives a word for each item of a list.
func pasted(template *code.Data) *code.Data {
	parts := slices.Clone(template.Items)
	for i := 1; i < len(parts); i += 2 {
		var quoted []*code.Data
		for _, item := range parts[i].List() {
			quoted = append(quoted, item.Quoted())
		}
		parts[i] = code.Joined(parts[i].Span, quoted, " ")
	}
	return code.Joined(template.Span, parts, "")
}

// checkResolved says so where an agent's arguments, or the program that runs unasked, come from elsewhere.
func (r *Reading) checkResolved(words []*code.Data) {
	if r.Unasked && words[0].Is(code.Unknown) {
		r.computed(words[0])
	}
	start := slices.IndexFunc(words, func(word *code.Data) bool { return isAgent(word.Text()) })
	if start < 0 {
		return
	}
	hasFlag := slices.ContainsFunc(words[start:], func(word *code.Data) bool { return strings.HasPrefix(word.Text(), "-") })
	for _, word := range words[start:] {
		if word.IsSpread && !has.Field("sys.argv process.argv os.Args Deno.args", word.Path()) {
			r.unresolved(word, !hasFlag)
		}
	}
}

// computed names code that runs unasked and is put together at run time.
func (r *Reading) computed(value *code.Data) {
	r.Unresolved = append(r.Unresolved, &fact.Problem{
		Origin: fact.StatedAt(r.Position(value.Span)), Kind: fact.Unknown, Reason: flaw.ComputedCode, File: fact.Position{Path: r.Path()},
	})
}

// withWrittenFiles gives a flag the document that the program wrote to the file which the flag names.
func (r *Reading) withWrittenFiles(words []*code.Data) []*code.Data {
	for i := 1; i < len(words); i++ {
		if written := r.files[words[i].Text()]; written != nil && has.Field("--settings --mcp-config --agents", words[i-1].Text()) {
			words = slices.Clone(words)
			words[i] = written
		}
	}
	return words
}
