// Package imageconfig reads the configuration of a built image, as version 1.1
// of the OCI image specification has it, with the image's files at hand. It
// states nothing about how the image will be run.
package imageconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/sudoers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Name is the format's name.
const Name fact.Format = "image-config"

// Format reads a configuration on behalf of the subject that stands for its image.
func Format() analyzers.Format { return analyzers.Format{Name: Name, Embed: embed} }

var fixes = &container.Fixes{User: remedy.EndBuildWithUser}

// An image is a configuration that is being read.
type image struct {
	container.Workload
	ctx    *analyzers.Context
	config *doc.Node
	// variables leaves out secrets, so that they reach no other fact.
	variables map[string]string
}

func embed(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	root := ctx.Parse(&analyzers.File{Source: source}, doc.JSON).Root()
	i := image{
		Workload: container.Workload{Subject: subject, Dir: ".", Fixes: fixes},
		ctx:      ctx, config: root.Get("config"), variables: map[string]string{},
	}
	i.readUser()
	i.readVariables()
	i.readHistory(root.Get("history"))
	i.readLabels()
	i.resolveUsers()
	i.readStart()
	sudoers.ReadSystem(ctx, subject)
}

func (i image) readUser() {
	if user := i.config.Get("User"); user.Text() != "" {
		i.User(user.Text(), user.Origin())
	} else {
		i.User("root", fact.DefaultedAt(i.config.Position()))
	}
}

// resolveUsers finds root behind another name. The label may name users too, so it comes after that.
func (i image) resolveUsers() {
	passwd := i.ctx.Sources.Optional("etc/passwd", "passwd")
	if passwd == nil {
		return
	}
	accounts := accountsOf(passwd.Text)
	for user := range fact.Of[fact.User](i.Subject) {
		if user.IsRoot() || strings.Trim(user.Name, "0123456789") == "" {
			continue
		}
		if known := accounts[user.Name]; known.uid == "" {
			user.State = fact.Unresolved
		} else if (&fact.User{Name: known.uid}).IsRoot() {
			user.Name, user.Via = "root", []fact.Related{{Position: passwd.At(known.offset), Label: "the account has uid 0"}}
		}
	}
}

// An account is a line of /etc/passwd.
type account struct {
	uid    string
	offset int
}

func accountsOf(passwd string) map[string]account {
	accounts, offset := map[string]account{}, 0
	for line := range strings.Lines(passwd) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 4); len(fields) > 2 && accounts[fields[0]].uid == "" {
			accounts[fields[0]] = account{uid: fields[2], offset: offset}
		}
		offset += len(line)
	}
	return accounts
}

func (i image) readVariables() {
	for _, entry := range i.config.Get("Env").Items() {
		name, value, _ := strings.Cut(entry.Text(), "=")
		i.ctx.Secrets.Variable(i.Subject, name, value, entry.Origin())
		if _, isSecret := secret.Assess(name, value); !isSecret {
			i.variables[name] = value
		}
	}
}

func (i image) readLabels() {
	if label := i.config.Get("Labels", "devcontainer.metadata"); label != nil {
		i.ctx.Embed("devcontainer-metadata", i.Subject, i.ctx.Sources.Text(label.Text(), label.At))
	}
}
