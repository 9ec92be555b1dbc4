package command

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// copyOptions hold the options of each program that take a value.
var copyOptions = map[string]string{
	"cp": "-t -S --target-directory --suffix", "mv": "-t -S --target-directory --suffix", "ditto": "",
	"install": "-t -S -m -o -g --target-directory --suffix --mode --owner --group", "rsync": "-e -f --rsh --filter --exclude --include --exclude-from --chmod --chown",
}

// copies follows what a command puts in another place: credentials, and the files that the script wrote.
func (c call) copies() {
	if valued, isCopier := copyOptions[c.program]; isCopier {
		c.copiesFiles(argv.Anywhere(c.words[1:], valued))
	} else if c.program == "tar" {
		if archive := readTar(c.words); archive.extracts {
			for _, fed := range c.fedFiles() {
				c.copied(fed, shell.Resolve(archive.dir, c.dir)+"/"+fact.Path(path.Base(string(fed))), c.words[0])
			}
		}
	} else if len(c.command.Writes) > 0 {
		for _, printed := range c.printedFiles(c.command, c.words) {
			c.copied(printed, shell.Resolve(c.command.Writes[0].Text, c.dir), c.words[0])
		}
	}
}

func (c call) copiesFiles(options argv.Options, operands []shell.Word) {
	given := options.Values("-t", "--target-directory")
	if c.program != "rsync" {
		operands = append(operands, given...)
	}
	if len(operands) < 2 || excludesLogin(c.words) {
		return
	}
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1].Text
	for _, source := range sources {
		from, to := shell.Resolve(source.Text, c.dir), shell.Resolve(destination, c.dir)
		c.moveDraft(from, to)
		isContents := has.AnySuffix(source.Text, "/.", "/*") || c.program == "rsync" && strings.HasSuffix(source.Text, "/") || c.program == "ditto"
		if name := path.Base(string(from)); !isContents && (len(sources) > 1 || len(given) > 0 || has.AnySuffix(destination, "/", "/.")) {
			to += "/" + fact.Path(name)
		}
		c.copied(fact.Path(strings.TrimSuffix(string(from), "/*")), to, source)
	}
}

// copied records a copy of a credential that is made on the host.
func (c call) copied(from, to fact.Path, source shell.Word) {
	from = knowledge.InOwnHome(from)
	_, staysInStore := knowledge.CredentialStoreAt(knowledge.InOwnHome(to))
	if _, isStore := knowledge.CredentialStoreAt(from); isStore && !staysInStore && c.phase != fact.PhaseGuest && c.phase != fact.PhaseBuild && !c.skimming {
		c.subject.Add(&fact.Copy{Origin: c.origin(source), From: from, To: fact.HostPath(string(to), ".")})
	}
}

// excludesLogin reports whether a copy of an agent's home leaves out the file that holds its login.
func excludesLogin(words []shell.Word) bool {
	options, _ := argv.Anywhere(words[1:], "--exclude")
	return slices.ContainsFunc(options.Values("--exclude"), func(pattern shell.Word) bool {
		return pattern.Text == "*" || has.Any(pattern.Text, "cred", "auth")
	})
}

// fedFiles returns the files of the host that the command gets on its standard input.
func (c call) fedFiles() (files []fact.Path) {
	for _, file := range c.command.Reads {
		files = append(files, shell.Resolve(file.Text, c.dir))
	}
	for _, producer := range c.command.Stdin().Producers() {
		words, _ := unwrap(producer.Lines[0])
		files = append(files, c.printedFiles(producer, words)...)
	}
	return files
}

// printedFiles returns the files that a command prints, as they are or as an archive.
func (r reader) printedFiles(command *shell.Command, words []shell.Word) (files []fact.Path) {
	if !r.budget.Spend(costOf(words)) {
		return nil
	}
	switch programOf(words[0]) {
	case "cat":
		for _, file := range slices.Concat(words[1:], command.Reads) {
			files = append(files, shell.Resolve(file.Text, command.Dir))
		}
	case "tar":
		if archive := readTar(words); !archive.extracts && !excludesLogin(words) {
			for _, member := range archive.members {
				files = append(files, shell.Resolve(member.Text, shell.Resolve(archive.dir, command.Dir)))
			}
		}
	case "security":
		// macOS keeps in the keychain what other systems keep in this file.
		if slices.ContainsFunc(words, func(word shell.Word) bool { return strings.HasPrefix(word.Text, "Claude Code") }) {
			files = append(files, fact.Home+"/.claude/.credentials.json")
		}
	}
	return files
}

type tarLine struct {
	extracts bool
	dir      string
	members  []shell.Word
}

func readTar(words []shell.Word) tarLine {
	arguments := slices.Clone(words[1:])
	if len(arguments) > 0 && !argv.IsFlag(arguments[0]) {
		arguments[0].Text = "-" + arguments[0].Text
	}
	options, members := argv.Anywhere(arguments, "-f -C --file --directory --exclude --owner --group")
	line := tarLine{extracts: options.Has("-x", "--extract"), dir: ".", members: members}
	for _, dir := range options.Values("-C", "--directory") {
		line.dir = cmp.Or(dir.Text, ".")
	}
	return line
}
