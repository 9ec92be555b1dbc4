package knowledge

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// harmlessCommands have no option that runs another program or overwrites a file of the caller's choice.
var harmlessCommands = sync.OnceValue(func() []fact.CommandPattern {
	return commands(`ls, pwd, echo, printf, true, false, test, [, cd, sleep, date, id, whoami, uname, which, basename, dirname, realpath, readlink, stat, du, df,
		wc, tr, seq, ps, pgrep, uptime, nproc, nvidia-smi, mkdir, git status, git rev-parse, git ls-files, git branch --show-current, git branch --list,
		git worktree list, git remote -v, git describe, git merge-base, tmux ls, tmux list-sessions, tmux list-windows, tmux list-panes, tmux has-session,
		gh pr view, gh pr list, gh pr diff, gh pr checks, gh pr status, gh issue view, gh issue list, gh issue status, gh label list, gh repo view, gh run list,
		gh run view, gh release list, gh release view, gh search, gh api user, docker ps, docker images`)
})

// readingCommands do no more than that, and show what any file holds.
var readingCommands = sync.OnceValue(func() []fact.CommandPattern {
	return commands("cat, head, tail, grep, egrep, fgrep, cut, nl, diff, cmp, jq, git blame")
})

// IsHarmless reports whether a pattern of commands runs nothing else, overwrites nothing and shows no file.
func IsHarmless(pattern fact.CommandPattern) bool {
	asksVersion := len(pattern) > 1 && pattern[0] != "*" && (pattern[1] == "--version" || pattern[1] == "--help")
	return asksVersion || startsWithAny(pattern, harmlessCommands())
}

// OnlyReads reports whether a pattern of commands is harmless but for the files that it shows.
func OnlyReads(pattern fact.CommandPattern) bool {
	return IsHarmless(pattern) || startsWithAny(pattern, readingCommands())
}

// chores end by themselves, and are no way to put an agent to work.
var chores = sync.OnceValue(func() []fact.CommandPattern {
	return commands(`awk, sed, sort, uniq, tee, find, rm, ln, chown, chmod, touch, printenv, mount, git, docker, command -v,
		ping, nslookup, dig, getent, curl, wget, ip addr, ip route, ip link, ip -o,
		pytest, tox, ruff, mypy, python -m pytest, python3 -m pytest, python -m unittest, python3 -m unittest, uv run pytest, poetry run pytest,
		go test, go build, go vet, cargo test, cargo build, npm test, npm ci, npm install, npm run test, npm run lint, npm run build, pnpm test, pnpm install,
		yarn test, bun test, make test, make lint, make check, mvn test, gradle test, dotnet test, bundle exec rspec, bats, shellcheck`)
})

// IsCopier reports whether a program only carries files from one place to another.
func IsCopier(program string) bool {
	return slices.Contains(words("cp mv rsync tar"), path.Base(program))
}

// waiters keep a container alive for whoever enters it later.
var waiters = words("sleep tail")

// IsFixedCommand reports whether a command line ends by itself without starting an agent.
func IsFixedCommand(line []string) bool {
	line = append([]string{path.Base(line[0])}, line[1:]...)
	if slices.Contains(waiters, line[0]) || len(line) == 1 && line[0] == "cat" {
		return false
	}
	return StartsNoWork(line[1:]) || OnlyReads(line) || startsWithAny(line, chores())
}

// errands are the arguments with which a program only reports on itself or logs in. Some agents take a bare "login" for a prompt.
var errands = []string{
	"--version", "--help", "doctor", "setup-token", "auth login", "auth logout", "auth status", "login status", "login --device-auth", "login --with-api-key",
}

// StartsNoWork reports whether a program, an agent too, ends by itself when it is given some arguments.
func StartsNoWork(arguments []string) bool {
	return len(arguments) <= 2 && slices.Contains(errands, strings.Join(arguments, " "))
}

// IsShell reports whether a program is a POSIX shell.
func IsShell(program string) bool {
	return slices.Contains(words("sh bash zsh dash ash ksh"), path.Base(program))
}

// AwaitsWork reports whether a container's program is a shell or only waits, so that anything may be run there.
func AwaitsWork(program string) bool {
	return IsShell(program) || slices.Contains(waiters, path.Base(program)) || slices.Contains(words("cat fish tmux screen sshd init supervisord"), path.Base(program))
}
