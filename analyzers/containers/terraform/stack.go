package terraform

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// workloadSteps is the cost of a workload, for the facts that it gives, and factSteps that of each further one.
const workloadSteps, factSteps = 7000, 200

// A stack reads the workloads of one root module.
type stack struct {
	*plan.Plan
	ctx *analyzers.Context
	// isRead holds the resources that went into a workload.
	isRead   map[*plan.Resource]bool
	subjects []*fact.Subject
}

func readStack(ctx *analyzers.Context, planned *plan.Plan) {
	s := &stack{Plan: planned, ctx: ctx, isRead: map[*plan.Resource]bool{}}
	for _, each := range s.Resources(func(kind string) bool { return !strings.HasPrefix(kind, "data.") && !isKubernetes(kind) }) {
		if read := s.readerOf(each); read != nil && s.Afford(each.At, 0) {
			read(each)
		}
	}
	s.readCluster()
	s.readUnplacedAgents()
	s.readLocalCommands()
	s.nameUnread()
}

func (s *stack) readerOf(r *plan.Resource) func(*plan.Resource) {
	switch r.Type {
	case "docker_container":
		return s.readContainer
	case "aws_ecs_task_definition":
		return s.readTask
	case "google_cloud_run_v2_service", "google_cloud_run_v2_job", "google_cloud_run_service":
		return s.readCloudRun
	}
	if slices.Contains(machineTypes, r.Type) || len(s.userData(r)) > 0 {
		return s.readMachine
	}
	return nil
}

func subjectOf(r *plan.Resource) fact.Subject {
	return fact.Subject{Kind: fact.KindContainer, Name: r.Name, Label: "Terraform " + r.Address, At: r.At}
}

func (s *stack) mayBeGuest(subject *fact.Subject) bool {
	return s.ctx.ChoosesGuests || container.ShowsAgent(subject)
}

// keep records a workload, with the resources that it was read from.
func (s *stack) keep(subject *fact.Subject, from ...*plan.Resource) {
	s.subjects = append(s.subjects, subject)
	for _, each := range from {
		s.isRead[each] = true
	}
}

// nameUnread reports what shows an agent and went into no workload. Without a guest, that is the whole module.
func (s *stack) nameUnread() {
	for _, call := range s.Of("module") {
		if source := call.Get("source"); has.AnyPrefix(source.Text(), "./", "../") && !call.IsLocal() {
			s.ctx.Report(&fact.Problem{Origin: source.Origin(), Kind: fact.Unknown, Reason: flaw.MissingFile.With(source.Text())})
		}
	}
	if !slices.ContainsFunc(s.subjects, container.ShowsAgent) {
		for _, file := range slices.Concat(s.Files, s.Texts) {
			if s.Afford(file.Start(), len(file.Text)/4) {
				s.ctx.NameUnreadPart(file.Source, file.Path)
			}
		}
		return
	}
	isSeen := map[fact.Position]bool{}
	for _, each := range s.Resources(func(kind string) bool { return kind == "module" || kind == "helm_release" || kind == "docker_service" }) {
		if !s.isRead[each] && !isSeen[each.At] && !each.IsLocal() && s.Afford(each.At, len(each.Lines().Text)) {
			isSeen[each.At] = true
			s.ctx.NameUnreadPart(each.Lines(), each.At.Path)
		}
	}
}

// readLocalCommands reads what provisioners run on the machine that applies the module.
func (s *stack) readLocalCommands() {
	for _, each := range s.Of("null_resource", "terraform_data") {
		for _, provisioner := range each.Get("provisioner").Items() {
			if command := provisioner.Get("command"); command.Present() {
				script := analyzers.Script{Source: s.Source(command), Setting: analyzers.Setting{Dir: s.Dir, Phase: fact.PhaseManual}}
				s.ctx.Shell(s.ctx.FileSubject(each.At.Path), script)
			}
		}
	}
}

// script returns a text that runs in a workload, and claims the files that it was made of.
func (s *stack) script(text *plan.Value) *doc.Source {
	for _, file := range s.filesIn(text) {
		s.ctx.Sources.Claim(file.Path)
	}
	return s.Source(text)
}

// filesIn returns the files that functions read into a text, encoded or not.
func (s *stack) filesIn(text *plan.Value) []*analyzers.File {
	return slices.DeleteFunc(slices.Clone(s.Texts), func(file *analyzers.File) bool {
		return !s.Afford(text.At, len(text.Pieces)) || !slices.ContainsFunc(text.Pieces, func(piece plan.Piece) bool { return piece.At.Path == file.Path })
	})
}

// words leaves out Coder's own start script, which only fetches its agent.
func words(list *plan.Value) (found []shell.Word) {
	for _, item := range list.Items() {
		if item.IsUnknown() && strings.Contains(item.Text(), "_init_script}") && !strings.ContainsAny(item.Text(), ";&\n") {
			return nil
		}
		found = append(found, shell.Word{Text: item.Text(), Origin: fact.StatedAt(item.At)})
	}
	return found
}

// variable states one of a workload's environment.
func (s *stack) variable(subject *fact.Subject, name, text string, value *plan.Value) {
	switch {
	case name == "CODER_AGENT_TOKEN", text == "": // A workspace needs this token, which opens nothing but itself.
	case !s.Afford(value.At, factSteps):
	case strings.HasPrefix(name, "${"):
		subject.Add(&fact.Problem{Origin: value.Origin(), Kind: fact.Unknown, Reason: flaw.ComputedInput.With(name)})
	default:
		variable := s.ctx.Secrets.Variable(subject, name, text, value.Origin())
		variable.Sensitive = variable.Supply == fact.Inherited && slices.ContainsFunc(value.Pieces, isCredential)
	}
}

func isCredential(piece plan.Piece) bool {
	return piece.Outer != "" && !strings.HasPrefix(piece.Outer, "coder_agent_") && (piece.Sensitive && !isPlainName(piece.Outer) || secret.IsCredentialName(piece.Outer))
}

// isPlainName finds the inputs that people mark as sensitive without their being credentials.
func isPlainName(name string) bool {
	words := strings.Split(name, "_")
	return slices.Contains(words, "public") || slices.Contains([]string{"id", "ids", "email", "name", "user", "username", "ip", "url", "host", "domain", "pub"}, words[len(words)-1])
}

// handed states the credentials that are filled into a script, where anything in the guest can read them.
func handed(subject *fact.Subject, text *plan.Value) {
	isSeen := map[string]bool{}
	for _, piece := range text.Pieces {
		if isCredential(piece) && !isSeen[piece.Outer] {
			isSeen[piece.Outer] = true
			subject.Add(&fact.Variable{Origin: fact.StatedAt(piece.At), Name: piece.Outer, Supply: fact.Inherited, Sensitive: true})
		}
	}
}

// readSwitch states a safeguard that is on when an argument has one of its two values.
func readSwitch(w container.Workload, value *plan.Value, guard fact.GuardName, safe bool) {
	switch origin := value.Origin(); {
	case value.IsUnknown():
		origin.State = fact.Unresolved
		w.Guard(guard, true, origin)
	case value.Present():
		w.Guard(guard, value.True() == safe, origin)
	}
}

// named returns the resources of some types that a value stands for.
func (s *stack) named(value *plan.Value, kinds ...string) []*plan.Resource {
	if value == nil {
		return nil
	}
	return slices.DeleteFunc(s.Of(kinds...), func(each *plan.Resource) bool { return !s.names(value, each) })
}

// naming returns the resources of some types whose argument stands for any of the targets.
func (s *stack) naming(targets []*plan.Resource, argument string, kinds ...string) []*plan.Resource {
	return slices.DeleteFunc(s.Of(kinds...), func(each *plan.Resource) bool {
		return !slices.ContainsFunc(targets, func(target *plan.Resource) bool { return s.names(each.Get(argument), target) })
	})
}

func (s *stack) names(value *plan.Value, target *plan.Resource) bool {
	return value != nil && s.Afford(value.At, 4+len(value.Refs)+len(value.Children)) && value.Names(target)
}
