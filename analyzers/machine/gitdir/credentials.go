package gitdir

import (
	"encoding/base64"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// credential returns the part of an entry that may be one, with the name that it goes by.
func (e entry) credential() (name, value string) {
	switch {
	case e.key == "extraheader":
		name, value, _ = strings.Cut(e.value, ":")
		return strings.TrimSpace(name), strings.TrimSpace(value)
	case strings.Contains(e.subsection, "@") && strings.Contains(e.subsection, "://"):
		return e.section, e.subsection
	case e.key == "smtppass":
		return "password", e.value
	}
	return e.key, e.value
}

func (e entry) holdsCredential() bool {
	if e.key == "signingkey" {
		return false
	}
	_, isSecret := secret.Assess(e.credential())
	return isSecret
}

func (s site) readCredential(each setting) {
	if !each.holdsCredential() || !s.mayState(each, settingCost) {
		return
	}
	name, value := each.credential()
	if !isJobToken(value) {
		s.ctx.Secrets.Assess(s.subject, name, value, each.origin())
		return
	}
	s.ctx.Secrets.ExpectIn(each.file.Path)
	s.subject.Add(&fact.Loophole{
		Origin:  each.origin().WithFix(remedy.KeepNoCheckoutToken),
		Setting: each.key,
		Opens:   hole.CheckoutTokenKept,
	})
}

// isJobToken recognises what GitHub's and GitLab's runners write into every checkout, bulkhead's own included.
func isJobToken(value string) bool {
	scheme, encoded, _ := strings.Cut(value, " ")
	login, _ := base64.StdEncoding.DecodeString(encoded)
	return strings.EqualFold(scheme, "basic") && strings.HasPrefix(string(login), "x-access-token:ghs_") || strings.Contains(value, "://gitlab-ci-token:glcbt-")
}

// withoutPassword reports the password that an inline credential helper prints, and returns the command with it masked.
func (s site) withoutPassword(command string, origin fact.Origin) string {
	_, password, _ := strings.Cut(command, "password=")
	password = strings.TrimLeft(password, `"'`)
	if end := strings.IndexAny(password, " \n\\;\"'"); end >= 0 {
		password = password[:end]
	}
	if found, isSecret := s.ctx.Secrets.Assess(s.subject, "password", password, origin); isSecret {
		return strings.ReplaceAll(command, found.Value, fact.Mask)
	}
	return command
}
