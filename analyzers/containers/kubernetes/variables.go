package kubernetes

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// isPlainSetting reports whether a variable is one of those that are kept beside a credential without being one.
func isPlainSetting(name string) bool {
	return has.AnySuffix(name, "_USER", "_USERNAME", "_HOST", "_PORT", "_REGION", "_MODEL", "_BASE_URL")
}

func (m member) readVariables() {
	for _, entry := range m.node.Get("env").Items() {
		name := entry.Get("name").Text()
		if reference := entry.Get("valueFrom", "secretKeyRef"); reference.Present() && !isPlainSetting(name) {
			m.Subject.Add(&fact.Variable{Origin: reference.Origin().WithFix(remedy.KeepSecretOutOfPod), Name: name, Supply: fact.FromStore, From: reference.Get("name").Text()})
		} else {
			m.ctx.Secrets.Variable(m.Subject, name, setting(entry.Get("value")), entry.Nearest("value").Origin())
		}
	}
	for _, source := range m.node.Get("envFrom").Items() {
		if reference := source.Get("secretRef"); reference.Present() {
			m.Subject.Add(&fact.Variable{
				Origin: reference.Origin().WithFix(remedy.KeepSecretOutOfPod), Name: fact.AllVariables, Supply: fact.FromStore, From: reference.Get("name").Text(),
			})
		}
	}
}

// readClaim finds secrets among the variables that a SandboxClaim adds to its sandbox.
func readClaim(ctx *analyzers.Context, claim *object) {
	for _, entry := range claim.Get("spec", "env").Items() {
		ctx.Secrets.Assess(ctx.FileSubject(claim.At.Path), entry.Get("name").Text(), entry.Get("value").Text(), entry.Nearest("value").Origin())
	}
}

// readSecret reports the credentials that a Secret object holds. Base64 hides nothing.
func readSecret(ctx *analyzers.Context, holder *object) {
	for _, entry := range holder.Get("stringData").Members() {
		readSecretValue(ctx, holder, entry, entry.Text())
	}
	for _, entry := range holder.Get("data").Members() {
		lines := strings.Fields(entry.Text())
		if decoded, err := base64.StdEncoding.DecodeString(strings.Join(lines, "")); err == nil && readSecretValue(ctx, holder, entry, string(decoded)) {
			for _, line := range lines {
				ctx.Secrets.Hide(line)
			}
		}
	}
}

func readSecretValue(ctx *analyzers.Context, holder *object, entry *doc.Node, value string) bool {
	name := entry.Key
	switch name {
	case ".dockerconfigjson":
		name, value = "registry password", registryPassword(value)
		ctx.Secrets.Hide(entry.Text())
	case "value", "key", "data":
		name = holder.name
	}
	_, isSecret := ctx.Secrets.Assess(ctx.FileSubject(entry.At.Path), name, strings.TrimSpace(value), entry.Origin())
	return isSecret
}

// registryPassword returns the first password in a Docker configuration.
func registryPassword(configuration string) string {
	var logins struct {
		Auths map[string]struct {
			Password string
			Auth     []byte
		}
	}
	if json.Unmarshal([]byte(configuration), &logins) != nil {
		return configuration
	}
	for _, registry := range slices.Sorted(maps.Keys(logins.Auths)) {
		login := logins.Auths[registry]
		if _, password, found := strings.Cut(string(login.Auth), ":"); found {
			return password
		} else if login.Password != "" {
			return login.Password
		}
	}
	return ""
}
