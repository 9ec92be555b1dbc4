package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A hosted is a sandbox that is being read.
type hosted struct {
	*Reading
	container.Machine
	ctx     *analyzers.Context
	service *service
}

func (r *Reading) declare(ctx *analyzers.Context, made *guest) {
	at := r.Position(made.call.Span)
	title := made.service.title
	fixes := &container.Fixes{Guards: map[fact.GuardName]*fact.Fix{fact.EgressDenied: r.allowListFix(made.service)}}
	forms, _ := made.call.LastForms()
	for _, form := range forms {
		sandbox := hosted{r, container.DeclareMachine(ctx, fact.Subject{Name: strings.ToLower(title), Label: title + " sandbox", At: at, Rented: true}, fixes), ctx, made.service}
		if !made.isGiven {
			sandbox.create(form)
		}
		for _, use := range made.uses {
			sandbox.use(use)
		}
		for _, command := range made.commands {
			for _, words := range command.Lines {
				sandbox.Runner(ctx, fact.PhaseGuest).Exec(words)
			}
		}
		if agent, isNamed := r.agentOfFile(); isNamed && !container.ShowsAgent(sandbox.Subject) {
			sandbox.Subject.Add(&fact.AgentUse{Origin: fact.StatedAt(at), Agent: agent})
		}
		if made.isGiven {
			sandbox.Guard(fact.Isolated, true, fact.DefaultedAt(at))
			return
		}
		sandbox.Defaults(at)
	}
}

func (r *Reading) allowListFix(of *service) *fact.Fix {
	option := "network: {denyOut: [ALL_TRAFFIC], allowOut}"
	if len(of.lists) > 0 {
		option = of.lists[0]
	}
	if r.Language.Family == code.Python {
		option = snakeCase(option)
	}
	return remedy.ListHostsIn.With(option)
}

func snakeCase(text string) string {
	var snake strings.Builder
	for i, c := range []byte(text) {
		if i > 0 && 'A' <= c && c <= 'Z' && 'a' <= text[i-1] && text[i-1] <= 'z' {
			snake.WriteByte('_')
			c += 'a' - 'A'
		}
		snake.WriteByte(c)
	}
	return snake.String()
}

func (h hosted) origin(value *code.Data) fact.Origin {
	origin := h.word(value).Origin
	origin.At = h.Position(value.Span)
	return origin
}

func (h hosted) create(form code.Form) {
	options := form.Options()
	template := options.Get("template", "snapshot")
	if h.service.title == "E2B" {
		template = cmp.Or(template, firstText(form))
	} else if words := h.commandLine(code.Form{Call: form.Call, Arguments: slices.DeleteFunc(slices.Clone(form.Arguments), isMade), Keywords: options}); len(words) > 0 {
		h.run(words, fact.PhaseGuest)
	}
	if template != nil {
		h.NamedFor(template.Text(), h.origin(template))
	}
	for _, image := range append(slices.Clone(form.Arguments), options.Get("image")) {
		if image.Is(code.Text) && image.Name() != "" {
			h.Image(image.Text(), h.origin(image))
		}
		h.build(image.Maker())
	}
	h.environment(options)
	h.volumes(options.Get("volumes"))
	if h.service.title == "Cloudflare" {
		options = h.fieldsOfSubclass()
	}
	h.network(options)
}

// volumes finds one that has the same name for every sandbox. One that is made read-only comes from another call.
func (h hosted) volumes(table *code.Data) {
	for _, volume := range table.Members() {
		if made := volume.Maker(); made != nil && snakeCase(made.Method()) == "from_name" {
			if forms, _ := made.Forms(); forms[0].Argument(0, "name").IsKnown() {
				h.Guard(fact.FreshWorkspace, false, fact.StatedAt(h.Position(volume.Span)))
			}
		}
	}
}

// fieldsOfSubclass returns those of a class of the file that turns the internet off. Without that its list closes nothing.
func (h hosted) fieldsOfSubclass() *code.Data {
	for _, offer := range h.Offers {
		forms, _ := offer.Forms()
		if fields := forms[0].Arguments[0]; fields.Get(h.service.closer).Text() == h.service.closed {
			if list := fields.Get(h.service.lists...); list != nil {
				return code.ObjectOf(fields.Span, list)
			}
			return fields
		}
	}
	return nil
}

func isMade(value *code.Data) bool { return value.Maker() != nil && !value.IsSpread }

// build reads the chain of calls that describes an image.
func (h hosted) build(step *code.Call) {
	for ; step != nil; step = step.Parent {
		forms, _ := step.Forms()
		form := forms[0]
		var texts []*code.Data
		for _, argument := range form.Arguments {
			texts = append(texts, argument.List()...)
		}
		switch method := snakeCase(step.Method()); {
		case len(texts) == 0:
		case has.Field("from_registry base", method):
			h.Image(texts[0].Text(), h.origin(texts[0]))
		case has.Field("run_commands dockerfile_commands", method):
			for _, text := range texts {
				h.run(script(text.From(len(text.Text())-len(strings.TrimPrefix(text.Text(), "RUN ")))), fact.PhaseBuild)
			}
		case has.Field("pip_install uv_pip_install", method):
			h.run(line(texts[0], "pip install", texts...), fact.PhaseBuild)
		case method == "env":
			h.variables(texts[0])
		case has.Field("add_local_dir add_local_file", method):
			target := cmp.Or(form.Argument(1, "remote_path"), texts[0])
			h.Mount(container.MountSpec{Kind: container.Bind, Source: texts[0].Text(), Target: target.Text(), ReadOnly: true}, h.origin(texts[0]))
		}
	}
}

// pastedKeys states the well-known keys that the program pastes into a command, as in `GH_TOKEN=${token} claude`.
func (h hosted) pastedKeys(command *code.Data) {
	for i, piece := range command.Pieces {
		before, isAssigned := strings.CutSuffix(strings.TrimRight(piece.Text, `"'`), "=")
		name := before[strings.LastIndexAny(before, " \t\n;&(")+1:]
		if isAssigned && i+1 < len(command.Pieces) && strings.HasPrefix(command.Pieces[i+1].Text, "${") && knowledge.IsKnownKey(name) {
			value := command.Pieces[i+1]
			at := h.Position(syntax.Span{Start: max(piece.End-len(piece.Text)+len(before)-len(name), piece.Start), End: piece.End})
			h.ctx.Secrets.Variable(h.Subject, name, value.Text, fact.Origin{At: at, Condition: piece.When.String()})
		}
	}
}

func (h hosted) run(words []*code.Data, phase fact.Phase) {
	for _, word := range words {
		h.pastedKeys(word)
	}
	h.Runner(h.ctx, phase).Exec(h.words(h.withWrittenFiles(h.withProgram(words))))
}

func (h hosted) use(call *code.Call) {
	h.current = call
	forms, _ := call.Forms()
	for _, form := range forms {
		if has.Field(writeMethods, call.Method()) {
			h.write(form)
			continue
		}
		if call.Method() == "setEnvVars" {
			h.variables(form.Argument(0))
			continue
		}
		if strings.Contains(strings.ToLower(call.Method()), "session") && len(form.Arguments) > 1 {
			form.Arguments = form.Arguments[1:]
			if request := form.Arguments[0].Maker(); request != nil {
				inner, _ := request.Forms()
				form = inner[0]
			}
		}
		h.run(h.commandLine(form), fact.PhaseGuest)
		h.environment(form.Options())
	}
}

func (h hosted) write(form code.Form) {
	name, text := form.Argument(0, "path"), form.Argument(1, "data", "content")
	if strings.HasPrefix(form.Method(), "upload") {
		name, text = text, name
	}
	if name == nil || text == nil {
		return
	}
	if file := h.homeFiles[text.Maker()]; file != nil {
		from := shell.Resolve(file.Text(), h.Reading.Dir)
		h.Subject.Add(&fact.Mount{Origin: container.Decided(h.origin(file.At(form.Span)), string(from)), From: from, Target: name.Text(), Access: fact.Read, Copied: true})
	}
	switch {
	case importsSDK(text.Text()):
		h.run(inlineProgram(text), fact.PhaseGuest)
	case strings.HasPrefix(text.Text(), "#!") || strings.HasSuffix(name.Text(), ".sh"):
		h.run(script(text), fact.PhaseGuest)
	default:
		h.ctx.Written(h.Subject, analyzers.Writing{To: shell.Resolve(name.Text(), fact.Home), Text: h.word(text)})
	}
}

func (h hosted) environment(options *code.Data) {
	h.variables(options.Get("envs", "env", "envVars", "environment"))
	for _, secret := range options.Get("secrets").List() {
		if secret.Maker() == nil {
			continue
		}
		forms, _ := secret.Maker().Forms()
		switch given := forms[0].Argument(0, "name", "env_dict", "env_keys"); {
		case given.Is(code.Object), given.Is(code.List):
			h.variables(given)
		default:
			name := cmp.Or(given.Text(), ".env")
			h.Subject.Add(&fact.Variable{Origin: container.Decided(h.origin(secret), name), Name: name, Supply: fact.FromStore, From: name, Sensitive: true})
		}
	}
}

func (h hosted) variables(environment *code.Data) {
	for _, variable := range variables(environment) {
		origin := container.Decided(h.origin(variable), variable.Name())
		if key := variable.Key; key.IsKnown() && (key.Start < variable.Start || key.End > variable.End) {
			// A loop takes the name from a table.
			origin.At = h.Position(key.Span)
		}
		if code.IsEnvironment(variable.Path()) {
			h.Subject.Add(&fact.Variable{Origin: origin, Name: fact.AllVariables, Supply: fact.Inherited})
		} else if variable.Present() && !variable.IsSpread {
			h.ctx.Secrets.Variable(h.Subject, variable.Name(), variable.Text(), origin)
		}
	}
}

func (h hosted) network(options *code.Data) {
	if closer := options.Get(h.service.closer); closer.Text() == h.service.closed && closer.When == nil {
		h.Enclose(h.origin(closer))
		return
	}
	var lists []*code.Data
	for _, name := range h.service.lists {
		if list := options.Get(name); list.Is(code.Object) {
			lists = append(lists, list.Get("allow"), list.Get("subnets").Get("allow"))
		} else if list.Text() != "allow-all" {
			lists = append(lists, list)
		}
	}
	if denied := options.Get("network").Get("denyOut"); denied != nil && has.Any(denied.JSON().Text(), "0.0.0.0/0", "ALL_TRAFFIC", "allTraffic") {
		lists = append(lists, cmp.Or(options.Get("network").Get("allowOut"), code.ObjectOf(denied.Span)))
	}
	for _, list := range slices.DeleteFunc(lists, isAbsent) {
		h.allow(list)
	}
}

// allow reads a list of hosts and ranges, or a string of them with commas, or an object by host.
func (h hosted) allow(list *code.Data) {
	origin := h.origin(list)
	if !origin.Certain() {
		return
	}
	h.Guard(fact.EgressDenied, true, origin)
	h.Guard(fact.ExternalFilter, true, origin)
	entries := list.List()
	if list.Is(code.Object) {
		entries = list.Items
	}
	for _, entry := range entries {
		hosts := entry.Text()
		if list.Is(code.Object) {
			hosts = entry.Name()
		}
		for host := range strings.SplitSeq(hosts, ",") {
			h.Subject.Add(&fact.Destination{Origin: h.origin(entry), Effect: fact.Allow, Host: fact.HostPattern(strings.ToLower(strings.TrimSpace(host))), HostOnly: true})
		}
	}
}
