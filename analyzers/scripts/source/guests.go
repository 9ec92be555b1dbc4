package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A guest is a container or a hosted sandbox that a call makes.
type guest struct {
	call *code.Call
	// name is a container's, by which later commands find it.
	name *code.Data
	// service is set for a hosted one, and uses are then the calls that run or write something in it.
	service *service
	uses    []*code.Call
	// commands are those of a function that a service runs.
	commands []*shell.Command
	// isGiven marks one that another file makes, so that only what is done in it is known.
	isGiven bool
}

const (
	execMethods = "exec exec_run exec_create execute ContainerExecCreate run runCommand run_command executeCommand execute_command startProcess " +
		"executeSessionCommand execute_session_command createPty create_pty_session sendInput send_input sendStdin send_stdin setEnvVars"
	copyMethods  = "put_archive putArchive CopyToContainer"
	writeMethods = "write writeFile write_file uploadFile upload_file"
)

// inGuest reads a call that runs something in a guest, or puts something there.
func (r *Reading) inGuest(call *code.Call) bool {
	method := call.Method()
	if !has.Field(execMethods, method) && !has.Field(copyMethods, method) && !has.Field(writeMethods, method) {
		return false
	}
	target := r.guestOf(call)
	switch {
	case target == nil:
		return false
	case target.service != nil:
		target.uses = append(target.uses, call)
	case has.Field(copyMethods, method):
		for _, packed := range r.packed {
			r.add(call, copyLine(packed, target.name))
		}
		r.packed = nil
	case has.Field(execMethods, method):
		r.start(call, func(form code.Form) []*code.Data { return r.execLine(form, target.name) })
	}
	return true
}

// guestOf returns the guest that a call's receiver came from, or else the last one if the receiver is named as a guest.
func (r *Reading) guestOf(call *code.Call) *guest {
	for parent := call.Parent; parent != nil; parent = parent.Parent {
		if i := slices.IndexFunc(r.guests, func(each *guest) bool { return each.call == parent }); i >= 0 {
			return r.guests[i]
		}
	}
	if len(r.guests) > 0 && !isProcess(call) && (nameHas(call.Name, "container containers sandbox sbx sb") || has.Field("exec_run exec_create", call.Method())) {
		return r.guests[len(r.guests)-1]
	}
	for i, known := range services {
		if nameHas(call.Name, "sandbox sbx sb") && len(r.guests) == 0 && r.imports(known) {
			r.guests = []*guest{{call: call, service: &services[i], isGiven: true}}
			return r.guests[0]
		}
	}
	return nil
}

func (r *Reading) execLine(form code.Form, name *code.Data) []*code.Data {
	options := form.Options()
	command := options.Get("cmd", "command")
	if command == nil && len(form.Arguments) > 0 {
		command = form.Arguments[len(form.Arguments)-1]
	}
	words := line(placeOf(form.Call), "docker exec")
	if user := options.Get("user"); user.Text() != "" {
		words = append(words, line(user, "--user", user)...)
	}
	flags := r.containerFlags(code.ObjectOf(form.Span, slices.DeleteFunc([]*code.Data{options.Get("env", "environment"), options.Get("privileged")}, isAbsent)...))
	return slices.Concat(words, flags, []*code.Data{name}, r.withProgram(wordsOf(command)))
}

// archived returns the paths that a command line of tar packs.
func archived(words []*code.Data) (paths []*code.Data) {
	var dir *code.Data
	for i := 1; i < len(words); i++ {
		switch before, word := words[i-1].Text(), words[i]; {
		case before == "-C":
			dir = word
		case dir != nil && !strings.HasPrefix(word.Text(), "-"):
			paths = append(paths, code.Concat(word.Beside(""), dir, word.Beside("/"), word))
		case strings.HasPrefix(word.Text(), "${HOME}/"):
			paths = append(paths, word)
		}
	}
	return paths
}

// agentOfFile returns the agent whose product the file's own names speak of.
func (r *Reading) agentOfFile() (fact.AgentName, bool) {
	names := []string{r.Path()}
	for _, offer := range r.Offers {
		names = append(names, offer.Name)
	}
	for _, name := range names {
		spelt := strings.Join(knowledge.WordsOf(name), "-")
		if program, isNamed := knowledge.AgentNamedIn(name); isNamed && knowledge.NamesAgentProduct(spelt) {
			return knowledge.AgentOfProgram(program)
		}
	}
	return "", false
}
