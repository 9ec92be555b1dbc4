package command

import (
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A wrapper is a program that runs the rest of its command line.
type wrapper struct {
	// phrases are the programs, each with the subcommand that it needs, if any.
	phrases string
	// valued are the options that take a value.
	valued string
	// operands is how many words come between the options and the command.
	operands int
	// inert are options with which it runs nothing.
	inert string
}

var wrappers = []wrapper{
	{
		phrases: "sudo,doas", inert: "-l -v -e --list --validate --edit",
		valued: "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --role --type --close-from --chdir --chroot --command-timeout --other-user",
	},
	{phrases: "env,cross-env", valued: "-u -C -S --unset --chdir --split-string"},
	{phrases: "exec", valued: "-a"},
	{phrases: "command", inert: "-v -V"},
	{phrases: "builtin,nohup,setsid,unbuffer,busybox,dumb-init,catatonit,winpty,chronic,corepack,proxychains,proxychains4"},
	{phrases: "tini,tini-static,docker-init", valued: "-p -e"},
	{phrases: "time", valued: "-f -o --format --output"},
	{phrases: "nice", valued: "-n --adjustment"},
	{phrases: "ionice", valued: "-n -c -p -P -u --class --classdata --pid --pgid --uid"},
	{phrases: "stdbuf", valued: "-i -o -e --input --output --error"},
	{phrases: "caffeinate", valued: "-t -w"},
	{phrases: "timeout,gtimeout", valued: "-s -k --signal --kill-after", operands: 1},
	{phrases: "xargs", valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-lines --max-args --max-procs --max-chars --process-slot-var"},
	{phrases: "gosu,su-exec,taskset,direnv exec", operands: 1},
	{phrases: "chroot", valued: "--userspec --groups", operands: 1},
	{phrases: "flock", valued: "-w -E --timeout --wait --conflict-exit-code", operands: 1},
	{
		phrases: "setpriv",
		valued:  "--reuid --regid --ruid --rgid --euid --egid --groups --inh-caps --bounding-set --ambient-caps --securebits --pdeathsig --selinux-label --apparmor-profile",
	},
	{phrases: "wsl", valued: "-d -u --distribution --user --cd"},
	{phrases: "xvfb-run", valued: "-n -s -f -e"},
	{phrases: "dotenv,dotenvx run", valued: "-e -f -v"},
	{phrases: "op run,doppler run,infisical run", valued: "--env-file --env -p -c --project --config"},
	{phrases: "poetry run,pipenv run,pdm run,bundle exec,pnpm exec,yarn exec"},
}

// unwrap returns the command that a line runs in the end, and the variables that it is given on the way.
func unwrap(words []shell.Word) ([]shell.Word, []shell.Assignment) {
	var assignments []shell.Assignment
	for {
		inner := unwrapOnce(words)
		for ; len(inner) > 0; inner = inner[1:] {
			name, _, assigns := strings.Cut(inner[0].Text, "=")
			if !assigns || !syntax.ValidName(name) {
				break
			}
			assignments = append(assignments, shell.Assignment{Name: name, Value: inner[0].From(len(name) + 1), Exported: true})
		}
		if len(inner) == 0 {
			return words, assignments
		}
		words = inner
	}
}

func unwrapOnce(words []shell.Word) []shell.Word {
	program := programOf(words[0])
	if known, wraps := wrapperOf()[program]; wraps {
		if rest, matches := cutPhrase(known.phrases, program, words[1:]); matches {
			return known.inner(rest)
		}
	}
	return nil
}

// wrapperOf holds each program's wrapper, with that program's phrase alone.
var wrapperOf = sync.OnceValue(func() map[string]wrapper {
	byProgram := map[string]wrapper{}
	for _, known := range wrappers {
		for phrase := range strings.SplitSeq(known.phrases, ",") {
			program, _, _ := strings.Cut(phrase, " ")
			known.phrases = phrase
			byProgram[program] = known
		}
	}
	return byProgram
})

func (w wrapper) inner(arguments []shell.Word) []shell.Word {
	found, rest := argv.Leading(arguments, w.valued)
	if split := found.Values("--split-string", "-S"); len(split) > 0 && strings.Contains(w.valued, "--split-string") {
		return slices.Concat(renamed(split[:1], "sh"), renamed(split[:1], "-c"), []shell.Word{shell.Join(slices.Concat(split, rest))})
	}
	if found.Has(set(w.inert)...) || len(rest) <= w.operands {
		return nil
	}
	rest = rest[w.operands:]
	if rest[0].Text == "--" {
		return rest[1:]
	}
	if rest[0].Text == "-c" {
		return slices.Concat(renamed(rest[:1], "sh"), rest)
	}
	return rest
}
