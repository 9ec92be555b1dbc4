package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// tokenPrinters are commands that print a stored credential.
var tokenPrinters = []struct{ phrase, what string }{
	{"gh auth token", "the GitHub CLI's token"},
	{"gcloud auth print-access-token", "a Google Cloud token"},
	{"gcloud auth print-identity-token", "a Google Cloud token"},
	{"gcloud auth application-default print-access-token", "a Google Cloud token"},
	{"az account get-access-token", "an Azure token"},
	{"aws configure export-credentials", "AWS credentials"},
	{"aws configure get aws_secret_access_key", "AWS credentials"},
	{"aws sts get-session-token", "AWS credentials"},
	{"kubectl config view --raw", "cluster credentials"},
	{"git credential fill", "git credentials"},
	{"security find-generic-password", "the macOS keychain"},
	{"security find-internet-password", "the macOS keychain"},
	{"security dump-keychain", "the macOS keychain"},
	{"secret-tool lookup", "the desktop keyring"},
	{"gpg --export-secret-keys", "GnuPG keys"},
}

var (
	// fileReaders read every file that they name.
	fileReaders = set("cat head tail less more tac nl base64 xxd od strings tar zip 7z gzip dd cut sort openssl curl wget http source .")
	// copiers write their last operand.
	copiers = set("cp mv scp rsync install")
	// searchers take a pattern or a program before their files.
	searchers = set("grep egrep fgrep rg sed awk jq yq")
)

// credentials states the stores that a command which runs unasked reads.
func (c call) credentials() {
	if !c.onHost() {
		return
	}
	read := func(word shell.Word, what string) {
		c.subject.Add(&fact.CredentialRead{Origin: c.origin(word), What: what, Sent: c.sent})
	}
	for _, printer := range tokenPrinters {
		if _, matches := cutPhrase(printer.phrase, c.program, c.words[1:]); matches {
			read(c.words[0], printer.what)
		}
	}
	if c.sent && has.Field("env printenv set export declare", c.program) && !slices.ContainsFunc(c.words[1:], isOperand) {
		read(c.words[0], "the whole environment")
	}
	for _, word := range append(slices.Clip(c.filesRead()), c.command.Reads...) {
		place := shell.Resolve(fileIn(word.Text), c.dir)
		if c.sent && place.Within("/proc") && path.Base(string(place)) == "environ" {
			read(word, "the whole environment")
		} else if c.holdsCredential(place) {
			read(word, strings.TrimPrefix(string(place), string(fact.Checkout)+"/"))
		}
	}
}

// headerKeys are credentials that their own services take in a header, and never in a body or a URL.
var headerKeys = set("ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN OPENAI_API_KEY AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN GITHUB_TOKEN GH_TOKEN NPM_TOKEN")

// postedKeys states the credentials that a request carries as data.
func (c call) postedKeys(data []shell.Word) {
	for _, word := range data {
		for _, name := range headerKeys {
			if reference := "${" + name + "}"; strings.Contains(word.Text, reference) && !strings.Contains(word.Text, reference+"@") {
				c.subject.Add(&fact.CredentialRead{Origin: c.origin(word), What: "`" + name + "`", Sent: true})
			}
		}
	}
}

func isOperand(word shell.Word) bool { return !argv.IsFlag(word) }

func (c call) filesRead() []shell.Word {
	switch {
	case slices.Contains(fileReaders, c.program):
		// A client that logs in with a key or writes a file does not hand it out.
		var files []shell.Word
		for i, word := range c.words[1:] {
			if !has.Field("-o -O --output --netrc-file --key --cert --cacert", c.words[i].Text) {
				files = append(files, word)
			}
		}
		return files
	case c.program == "find" && c.has("-exec", "-execdir"):
		return c.words[1:max(slices.IndexFunc(c.words, argv.IsFlag), 1)]
	case slices.Contains(copiers, c.program):
		_, operands := argv.Anywhere(c.words[1:], "-i -e -m -o")
		return operands[:max(len(operands)-1, 0)]
	case slices.Contains(searchers, c.program):
		found, operands := argv.Anywhere(c.words[1:], "--regexp")
		if found.Has("--regexp") {
			return operands
		}
		return operands[min(len(operands), 1):]
	}
	return nil
}

// holdsCredential leaves out what hooks read in the ordinary way, an agent's own state and the project's .env, unless it is sent out.
func (c call) holdsCredential(place fact.Path) bool {
	store, known := knowledge.CredentialStoreAt(place)
	name := path.Base(string(place))
	if !known {
		return c.sent && has.Field(".env .env.local .env.production", name) && c.program != "source" && c.program != "."
	}
	if store.Purpose != fact.ModelInference {
		return true
	}
	isLogin := has.Any(name, "cred", "auth")
	return isLogin || c.sent && name == path.Base(store.Path)
}
