package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Power is what a command can do when its arguments are free. It completes "which ...".
type Power string

// The powers, strongest first.
const (
	NoPower      Power = ""
	EveryCommand Power = "is every command"
	AnyCode      Power = "runs any code"
	AnyRequest   Power = "sends anything to any host"
	Irreversible Power = "takes actions that cannot be undone"
	ProjectCode  Power = "runs code that the agent can write or choose"
)

func commands(list string) []fact.CommandPattern {
	var patterns []fact.CommandPattern
	for command := range strings.SplitSeq(list, ",") {
		patterns = append(patterns, words(command))
	}
	return patterns
}

var powers = []struct {
	power    Power
	commands []fact.CommandPattern
}{
	{AnyCode, commands(`sh, bash, zsh, dash, fish, pwsh, powershell, cmd, source, ., eval, exec, env, xargs, sudo, su, doas, watch, setsid,
		timeout, time, nice, nohup, stdbuf, command,
		python, python3, py, node, deno run, deno eval, bun run -e, bun x, bun -e, ruby, perl, php, lua, osascript, tsx, ts-node, awk, gawk,
		npx, bunx, pnpx, uvx, npm exec, npm x, pnpm exec, pnpm dlx, yarn dlx, yarn exec, uv run, uv run python, uv run python3, uv tool run, pipx run,
		poetry run, poetry run python, pipenv run, conda run, bundle exec, go run, nix run, nix shell, nix develop, nix-shell, direnv exec, devbox run,
		mise exec, mise x, docker run, docker exec, docker compose run, docker compose exec, docker-compose run, docker-compose exec, podman run,
		podman exec, kubectl exec, kubectl run, ssh, git -c, git config, gh alias, gh extension, tmux, claude, codex, gemini, qwen`)},
	{AnyRequest, commands("curl, wget, nc, ncat, socat, http, scp, rsync, Invoke-WebRequest, Invoke-RestMethod")},
	{Irreversible, commands(`rm, dd, shred, mkfs, git push, git push origin, git reset --hard, git clean, gh api, gh pr merge, gh repo delete, gh release create,
		gh release delete, gh secret set, gh workflow run, gh gist create, glab api, npm publish, pnpm publish, yarn publish, cargo publish, twine upload,
		docker push, kubectl apply, kubectl delete, helm install, helm upgrade, helm uninstall, terraform apply, terraform destroy, tofu apply,
		pulumi up, aws s3 rm, aws iam, gcloud compute, az vm, fly deploy, vercel deploy, psql, mysql`)},
	{ProjectCode, commands("make, just, task, npm run, pnpm run, yarn run, bun run, npm install, pnpm add, yarn add, pip install, pip3 install, uv add, cargo run, cargo install, go install")},
}

// PowerOf says what a pattern of allowed commands amounts to, with a command that shows it.
func PowerOf(pattern fact.CommandPattern) (Power, fact.CommandPattern) {
	pattern = withoutAssignments(pattern)
	if startsWithAny(pattern, destructive) {
		return Irreversible, nil
	}
	if len(pattern) == 0 || !strings.Contains(pattern[len(pattern)-1], "*") && pattern[0] != "*" {
		return NoPower, nil
	}
	fixed := slices.Clone(pattern)
	if pattern.Open() {
		fixed = fixed[:len(fixed)-1]
	}
	if len(fixed) == 0 {
		return EveryCommand, nil
	}
	if fixed[0] = programName(fixed[0]); fixed[0] == "*" {
		return AnyCode, nil
	}
	if fixed[0] == "timeout" && len(fixed) == 2 && strings.Trim(fixed[1], "0123456789smh") == "" {
		fixed = fixed[:1]
	}
	for _, known := range powers {
		for _, command := range known.commands {
			if pattern.Open() && admits(fixed, command) {
				return known.power, command
			}
		}
	}
	return NoPower, nil
}

// withoutAssignments drops the variables that are set in front of a program.
func withoutAssignments(pattern fact.CommandPattern) fact.CommandPattern {
	for len(pattern) > 1 && strings.Index(pattern[0], "=") > 0 {
		pattern = pattern[1:]
	}
	return pattern
}

// destructive commands do their harm whatever follows them, so even an exact rule allows it.
var destructive = commands("git push --force, git push -f, terraform destroy, terraform apply -auto-approve, rm -rf /, rm -rf ~")

func startsWithAny(pattern fact.CommandPattern, commands []fact.CommandPattern) bool {
	return slices.ContainsFunc(commands, func(command fact.CommandPattern) bool {
		return len(pattern) >= len(command) && slices.Equal(pattern[:len(command)], command)
	})
}

// programName drops a system directory and a version: "/usr/bin/python3.12" is "python3".
func programName(program string) string {
	if strings.HasSuffix(path.Dir(program), "bin") {
		program = path.Base(program)
	}
	if strings.HasPrefix(program, "python3.") {
		return "python3"
	}
	return strings.TrimSuffix(program, ".exe")
}

// narrowingFlags fix what a command does, whatever follows them.
var narrowingFlags = words("--version -v -V --help -h --check -n --dry-run --get --list -l --test --no-install")

// admits reports whether words followed by anything can still be the command with free arguments.
func admits(fixed, command fact.CommandPattern) bool {
	for i, word := range fixed {
		if i >= len(command) {
			if word != "*" && (!strings.HasPrefix(word, "-") || slices.Contains(narrowingFlags, word) && command[0] != "curl") {
				return false
			}
		} else if !matches(word, command[i]) {
			return false
		}
	}
	return true
}

var routineCommands = commands("ls, pwd, cat, head, tail, grep, rg, wc, echo, git status, git diff, git log")

// IsRoutine reports whether a pattern is a command that only looks at the checkout, with any arguments.
func IsRoutine(pattern fact.CommandPattern) bool {
	fixed := strings.TrimSuffix(pattern.String(), " *")
	return slices.ContainsFunc(routineCommands, func(command fact.CommandPattern) bool { return command.String() == fixed })
}

var (
	taskRunners = words("npm pnpm yarn bun make just task cargo go dotnet gradle mvn tsc")
	// taskGlue only decides whether or where the next command runs.
	taskGlue = words("test [ cd true")
)

// IsProjectTask reports whether a command line does no more than have build tools run the project's own tasks.
func IsProjectTask(command string) bool {
	command = strings.ReplaceAll(command, "||", "&&")
	for part := range strings.SplitSeq(command, "&&") {
		line := words(part)
		if len(line) > 4 && strings.EqualFold(strings.Join(line[:3], " "), "if not exist") {
			line = line[4:]
		}
		isKnown := len(line) > 0 && (slices.Contains(taskRunners, line[0]) || slices.Contains(taskGlue, line[0]))
		if !isKnown || strings.ContainsAny(part, "|;$`&\n") {
			return false
		}
	}
	return true
}

var tokenPrinters = commands("gh auth token, gcloud auth print-access-token, az account get-access-token, aws configure export-credentials, security find-generic-password, op read")

// CredentialReadBy names the credential that a pattern of commands is written to read.
func CredentialReadBy(pattern fact.CommandPattern) (string, bool) {
	if startsWithAny(pattern, tokenPrinters) {
		return "a stored token", true
	}
	if len(pattern) == 0 || slices.Contains(words("ls test [ stat rm mkdir chmod"), pattern[0]) {
		return "", false
	}
	for _, word := range pattern[1:] {
		if store, ok := CredentialStoreAt(fact.HostPath(word, ".")); ok && !store.IsAgentHome() {
			return store.What, true
		}
	}
	return "", false
}
