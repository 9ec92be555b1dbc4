package gitdir

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// The patterns match one whole command, with its quotes removed and one space between words.
const (
	// installed is a directory that a checkout or an agent's scratch space is not.
	installed = `((/(usr|opt|bin|nix|snap|home|root|Users|Applications|Library|mnt/c|\.codespaces)|~|[A-Za-z]:)[/\\]([\w .+@()-]+[/\\])*)?`
	// options are flags, numbers and the placeholders that git fills in. No file is among them.
	options = `( (--?\w[\w-]*(=[\w,.:%-]+)?|--|\+?\d+|%\w|\$\w+|\$@|\+[A-Z]|-))*`
	// operands are plain words.
	operands = `( [\w.,:=%$@/~+*-]+)*`
	python   = `python[\d.]*(\.exe)?`
)

// stockCommands are what well-known tools write into git's configuration.
var stockCommands = matcher(installed + `(` + strings.Join([]string{
	// Pagers, editors, and diff and merge tools.
	`(less|more|most|cat|bat|delta|diff-so-fancy|diff-highlight|diffr|riff|ov|moar|tig|true|:|vi|vim|nvim|gvim|mvim|vimdiff|nano|pico|micro|hx|kak|emacs|emacsclient|` +
		`code|code-insiders|codium|cursor|windsurf|zed|subl|mate|atom|gedit|kate|idea|notepad|notepad\+\+|difft|meld|kdiff3|opendiff|p4merge|bcomp|bcompare|ksdiff|smerge|` +
		`gpg|gpg2|gpgsm|ssh-keygen|op-ssh-sign|gitsign|smimesign|ssh-askpass|ksshaskpass|plink|rs-git-fsmonitor|` +
		`exiftool|hexdump|xxd|strings|pdftotext|pdfinfo|odt2txt|docx2txt|astextplain|zcat|bzcat|xzcat|git-upload-pack|git-receive-pack)(\.exe)?` + options,
	// Filters and drivers.
	`(git[- ](lfs|crypt|annex)|git-agecrypt|nbstripout|nb-clean|nbdev_\w+|git-nb(diff|merge)(driver|tool)|mergiraf|sops|dvc git-hook|bd merge|` +
		python + ` -m (nbstripout|nb_clean))(\.exe)?` + operands,
	`(jupyter nbconvert|ansible-vault view|pandoc (--to|-t)[= ]\w+|npx npm-merge-driver merge|plutil -convert xml1 -o -)` + options,
	// Credential helpers.
	`git-credential-(store|cache|osxkeychain|wincred|libsecret|gnome-keyring|netrc|oauth|manager|manager-core|gcloud\.sh|keepassxc)(\.exe)?` + operands,
	`((gh|glab)(\.exe)? auth git-credential|aws( --profile [\w-]+)? codecommit credential-helper|gcloud auth git-helper|gitcredential_github\.sh)` + options,
	// An ssh command that only picks a key, a port or a host check.
	`ssh(\.exe)?( (-[46qvTAax]+|-[ipl] ?[\w.~/$@:\\-]+|-F ?(/dev/null|none|~/\.ssh/[\w.-]+)|` +
		`-o ?(Identit\w+|StrictHostKeyChecking|UserKnownHostsFile|BatchMode|Control\w+|Connect\w+|ServerAlive\w+|AddKeysToAgent|LogLevel|User|Port)[= ][\w.~/$%@:-]+))*`,
}, "|") + `)`)

// loadsCode matches the arguments with which a well-known tool or builtin runs something else.
var loadsCode = matcher(`.*(sops(\.exe)? (.* )?exec-(env|file)|vim?(diff)?(\.exe)? (.* )?-[Su]|emacs\w*(\.exe)? (.* )?--?(l|script)).*|hash (.* )?-\w*p.*|printf -v.*`)

// plumbing is what generated hooks do besides starting their tool. None of it runs other code.
var plumbing = matcher(`(echo|printf|exit|return|true|:|test|\[|cd|pwd|dirname|basename|set|shift|uname|tr|which|type|hash|command -v|git rev-parse)( .*)?|sed s/\w+/\w+/(;s/\w+/\w+/)*`)

// installers lists the hook managers, each with the commands by which its hooks start it.
var installers = []struct {
	tool   string
	starts func(string) bool
}{
	{"pre-commit", matcher(`(exec )?(\$INSTALL_PYTHON -m ?pre_commit|pre-commit)( .*)?`)},
	{"prek", matcher(`(exec )?(\$PREK|prek) (hook-impl|--version)( .*)?`)},
	{"git-lfs", matcher(`git[ -]lfs [\w-]+( \$@)?`)},
	{"husky", matcher(`\. (\$\(dirname( --)? \$0\)|\$\{0%/\*\})/(h|(_/)?husky\.sh)`)},
	{"lefthook", matcher(`call_lefthook run .*|(eval )?(\$LEFTHOOK_BIN|((\$dir/node_modules|/)[\w./$@{}+ -]*/)?lefthook(\.exe|\.bat|/bin/index\.js)?|` +
		`(bundle exec|yarn|pnpm|npx|go tool|uv run|mise exec --|devbox run|mint run|go run|swift package( --[\w./-]+| \.build/lefthook)*( plugin)?) ` +
		`(csjones/|@evilmartians/|github\.com/evilmartians/)?lefthook(-plugin|@latest)?)( -h| \$@)`)},
	{"dvc", matcher(`(exec )?dvc git-hook [\w-]+ \$@`)},
	{"git-annex", matcher(`git annex [\w-]+( \.| --[\w-]+)*`)},
	{"bulkhead", matcher(`(exec )?` + installed + `bulkhead (scan|diff)` + operands)},
}

// toolPath matches the values that generated hooks give the variables that they then run.
var toolPath = matcher(`|prek|(/|[A-Za-z]:)[^$]*[/\\](` + python + `|pypy\d*|prek(\.exe)?)`)

func matcher(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(` + pattern + `)$`) })
	return func(text string) bool { return compiled().MatchString(text) }
}

func isStockCommand(script string) bool {
	commands, isPlain := commandsOf(script)
	return isPlain && !slices.ContainsFunc(commands, func(command string) bool {
		return !stockCommands(command) || strings.Contains(command, "/../") || loadsCode(command)
	})
}

// installerOf reports whether a hook does nothing but start well-known tools, and names the first.
func installerOf(script string) (tool string, isStock bool) {
	commands, isPlain := commandsOf(script)
	for _, command := range commands {
		isKnown := plumbing(command) && !loadsCode(command)
		for _, each := range installers {
			if !isKnown && each.starts(command) {
				if isKnown = true; tool == "" {
					tool = each.tool
				}
			}
		}
		if !isKnown {
			return "", false
		}
	}
	return tool, isPlain
}

// maxStockSize is several times the longest generated hook. It also bounds the parser's depth.
const maxStockSize = 16 << 10

// commandsOf lists every command of a shell script. It is not plain if it
// writes a file, sets a variable that loads code, or is not a shell script.
func commandsOf(script string) (commands []string, isPlain bool) {
	firstLine, _, _ := strings.Cut(script, "\n")
	if len(script) > maxStockSize || strings.HasPrefix(firstLine, "#!") && !shellLine(firstLine) {
		return nil, false
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	text := func(from, to syntax.Node) string {
		return strings.Join(strings.Fields(unquoter.Replace(script[from.Pos().Offset():to.End().Offset()])), " ")
	}
	isPlain = true
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				commands = append(commands, text(node.Args[0], node.Args[len(node.Args)-1]))
			}
		case *syntax.Redirect:
			isPlain = isPlain && slices.Contains(words("/dev/null /dev/stderr /dev/tty 1 2"), text(node.Word, node.Word))
		case *syntax.WordIter:
			isPlain = isPlain && isPlainAssignment(node.Name.Value, unknownValue)
		case *syntax.ParamExp:
			if node.Exp != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
				isPlain = isPlain && isPlainAssignment(node.Param.Value, unknownValue)
			}
		case *syntax.Assign:
			isPlain = isPlain && (node.Name == nil || node.Value == nil || isPlainAssignment(node.Name.Value, text(node.Value, node.Value)))
		}
		return true
	})
	return commands, isPlain
}

var (
	unquoter  = strings.NewReplacer(`\"`, "", `"`, "", `'`, "", `\ `, " ")
	shellLine = matcher(`#! ?(/usr)?(/local)?/bin/(env )?(ba|da|z)?sh( -\w+)?\s*`)
)

// unknownValue stands for one that could name anything in the checkout.
const unknownValue = "./${VALUE}"

func isPlainAssignment(name, value string) bool {
	switch name {
	case "INSTALL_PYTHON", "PREK":
		return toolPath(value)
	case "LEFTHOOK_BIN", "LESSOPEN", "LESSCLOSE":
		return false
	}
	return knowledge.InjectionOf(name, value) == knowledge.NoInjection
}
