package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var (
	// summers check the files in a list of digests, and signers the files on their command line.
	summers = set("sha256sum sha384sum sha512sum shasum b2sum")
	signers = set("gpg gpg2 cosign minisign")

	signatureExtensions = set(".sig .asc .minisig")
)

// verifies forgets the downloads whose digest or signature a command checks.
func (c call) verifies() {
	switch {
	case slices.Contains(summers, c.program):
		if found, lists := argv.Anywhere(c.words[1:], "-a --algorithm"); found.Has("-c", "--check") {
			c.checksLists(slices.Concat(slices.DeleteFunc(lists, isStandardInput), c.command.Reads))
		}
	case c.program == "gpgv", slices.Contains(signers, c.program) && c.has("--verify", "verify-blob", "-V", "-Vm"):
		for _, word := range c.words[1:] {
			c.verified(word.Text)
			if extension := path.Ext(word.Text); slices.Contains(signatureExtensions, extension) {
				c.verified(strings.TrimSuffix(word.Text, extension))
			}
		}
	}
}

func (c call) checksLists(files []shell.Word) {
	if len(files) == 0 {
		c.checksList(c.command.Stdin().Text)
	}
	for _, file := range files {
		c.checksList(c.listIn(file))
	}
}

// listIn returns the text of a list of digests, or "" when it cannot be read.
func (c call) listIn(file shell.Word) string {
	if writer := c.writers[shell.Resolve(file.Text, c.dir)]; writer != nil {
		return writer.Stdout().Text
	}
	if name, found := c.locate(file, c.dir); found {
		if list := c.ctx.Aside().Sources.Optional(name, ""); list != nil && c.budget.Spend(len(list.Text)) {
			return list.Text
		}
	}
	return ""
}

// checksList reads lines of "DIGEST  NAME" or "SHA256 (NAME) = DIGEST". A list that is not known may name any file.
func (c call) checksList(list string) {
	list = strings.TrimSpace(list)
	for line := range strings.SplitSeq(list, "\n") {
		digest, name, _ := strings.Cut(strings.Join(strings.Fields(line), " "), " ")
		if tagged, _, isTagged := strings.Cut(name, ") = "); isTagged {
			name = strings.TrimPrefix(tagged, "(")
		}
		if list == "" || name == "" && strings.HasPrefix(digest, "$") || strings.Contains(name, "$(...)") {
			clear(c.downloads)
			return
		}
		c.verified(strings.TrimPrefix(name, "*"))
	}
}

func (c call) verified(file string) {
	place := shell.Resolve(file, c.dir)
	if c.writers[place] == nil {
		return
	}
	for _, command := range slices.Collect(c.upstream([]*shell.Command{c.writers[place]}, c.writers, c.isDownload)) {
		delete(c.downloads, command)
	}
}
