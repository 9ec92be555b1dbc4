// Package openshell reads the policy of an NVIDIA OpenShell sandbox.
//
// It follows the source of OpenShell 0.0.111.
package openshell

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const product = "OpenShell"

var sections = []string{"filesystem_policy", "landlock", "network_policies", "network_middlewares"}

// Format reads a sandbox's policy, whatever its file is called.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: "openshell", Candidates: []string{"*.yaml", "*.yml"}, Analyze: analyze,
		Cues: sections,
		Sniff: func(text string) bool {
			return egress.HasKey(text, sections...) && egress.HasKey(text, "version") && !egress.HasKey(text, "kind")
		},
	}
}

// builtIn are the safeguards that every sandbox has, whatever its policy says.
var builtIn = []fact.GuardName{fact.Isolated, fact.Unprivileged, fact.NoNewPrivileges, fact.Seccomp, fact.PrivateNetwork}

type sandbox struct {
	container.Workload
	root *doc.Node
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	document := ctx.Parse(file, doc.YAML)
	root := document.Root()
	if root == nil {
		return
	}
	name := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
	subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: "OpenShell sandbox " + name, At: root.At, Role: fact.Guest})
	s := sandbox{Workload: container.Workload{Subject: subject, Fixes: &container.Fixes{User: remedy.Set.With("run_as_user: sandbox")}}, root: root}
	for _, duplicate := range document.Duplicates {
		s.reject(duplicate.Kept, flaw.OpenShellDuplicateKey.With(duplicate.Kept.Key))
	}
	s.validate()
	for _, guard := range builtIn {
		s.Guard(guard, true, fact.DefaultedAt(root.At))
	}
	s.Enclose(root.OriginOf("network_policies"))
	s.readUser()
	s.readFilesystem()
	s.readNetwork()
}

func (s sandbox) reject(at *doc.Node, why fact.Remark) {
	egress.Rejected(s.Subject, at.Origin().WithFix(remedy.CorrectPolicy), why)
}

func (s sandbox) failsOpen(origin fact.Origin, setting string, opens fact.Remark) {
	s.Subject.Add(&fact.Loophole{Origin: origin, Setting: setting, Opens: opens})
}

func (s sandbox) readUser() {
	user := s.root.Get("process", "run_as_user")
	if user.Text() == "" {
		s.User(fact.NonRoot, s.root.OriginOf("process"))
		return
	}
	s.User(user.Text(), user.Origin())
	if (&fact.User{Name: user.Text()}).IsRoot() {
		s.reject(user, flaw.OpenShellRootUser)
	}
}

// workDirs are where a sandbox's own files live.
var workDirs = []fact.Path{"/sandbox", "/workspace", "/home/sandbox", "/tmp", "/var/tmp", "/dev/null", "/dev/pts", "/dev/shm", "/dev/tty"}

func (s sandbox) readFilesystem() {
	files := s.root.Get("filesystem_policy")
	isConfined := true
	for _, entry := range files.Get("read_write").Items() {
		written := fact.Path(path.Clean(entry.Text()))
		if written == fact.Root {
			s.reject(entry, flaw.OpenShellWritableRoot)
		}
		if !slices.ContainsFunc(workDirs, written.Within) {
			isConfined = false
			s.Subject.Add(&fact.PathRule{Origin: entry.Origin().WithFix(remedy.MoveTo.With("read_only")), Effect: fact.Allow, Access: fact.Write, Path: written})
		}
	}
	s.Guard(fact.ReadOnlyRoot, isConfined, s.root.OriginOf("filesystem_policy", "read_write").WithFix(remedy.KeepToWorkingDirectories.With("read_write")))
	if mode := s.root.Get("landlock", "compatibility"); mode.Text() != "hard_requirement" && (mode.Present() || files.Present()) {
		origin := s.root.OriginOf("landlock", "compatibility").WithFix(remedy.Set.With("landlock: {compatibility: hard_requirement}"))
		opens := hole.LandlockOptionalByDefault
		if mode.Present() {
			opens = hole.LandlockOptional
		}
		s.failsOpen(origin, "landlock", opens)
	}
}
