// Command bench generates inputs, times bulkhead and a reference in turn, and
// prints the ratios of their medians. docs/performance.md holds its figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A work is one row of the benchmark.
type work struct {
	name     string
	generate func(dir string, scale int) error
	// args are bulkhead's, run in the generated directory.
	args string
	// references are commands to compare with. One that is not installed is left out.
	references []string
}

const (
	agentShield = "agentshield scan --path . --format json"
	ripgrep     = "rg -uu -l -F bulkhead ."
	trivy       = "trivy fs --quiet --scanners misconfig,secret --skip-check-update --skip-version-check --disable-telemetry ."
)

var works = []work{
	{"pilot", writePilots, "scan", []string{agentShield, trivy}},
	{"tree", writeLargeTree, "scan", []string{ripgrep}},
	{"image", writeImage, "image image.tar", []string{"sh unpack.sh"}},
	{"transcripts", writeTranscripts, "host --home .", nil},
	{"policies", writePolicies, "scan", nil},
}

func main() {
	scale := flag.Int("scale", 1, "multiply every input's size")
	runs := flag.Int("runs", 5, "time each command this often; quick ones ten times as often")
	only := flag.String("only", "", "run only the works whose names are in this list")
	keep := flag.String("keep", "", "generate the inputs below this directory and leave them there")
	repositories := flag.String("repositories", "", "scan each repository in this directory, in place of the generated inputs")
	flag.Parse()
	program, err := filepath.Abs(flag.Arg(0))
	if err == nil && *repositories != "" {
		err = runRepositories(program, *repositories, *runs)
	}
	for _, each := range works {
		if err == nil && *repositories == "" && (*only == "" || strings.Contains(*only, each.name)) {
			err = each.run(program, *keep, *scale, *runs)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (w work) run(program, keep string, scale, runs int) (err error) {
	scratch, err := os.MkdirTemp(keep, w.name)
	if err != nil {
		return err
	}
	if keep == "" {
		defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	}
	dir, home := filepath.Join(scratch, "input"), filepath.Join(scratch, "home")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.Mkdir(home, 0o755), w.generate(dir, scale)); err != nil {
		return err
	}
	measured, err := measure(w.commands(program), dir, home, runs)
	show(w.name, measured)
	return err
}

func (w work) commands(program string) [][]string {
	commands := [][]string{append([]string{program}, strings.Fields(w.args)...)}
	for _, reference := range w.references {
		commands = append(commands, strings.Fields(reference))
	}
	return commands
}

// runRepositories takes one process for each, and adds up their medians.
func runRepositories(program, parent string, runs int) (err error) {
	entries, err := os.ReadDir(parent)
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	var totals []measurement
	for _, entry := range slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() }) {
		measured, err := measure(work{args: "scan", references: []string{ripgrep, agentShield}}.commands(program), filepath.Join(parent, entry.Name()), home, runs)
		if err != nil {
			return err
		}
		show(entry.Name(), measured)
		totals = append(totals, make([]measurement, len(measured)-len(totals))...)
		for i, each := range measured {
			totals[i] = measurement{each.name, totals[i].seconds + each.seconds, totals[i].cpuSeconds + each.cpuSeconds, max(totals[i].peakBytes, each.peakBytes)}
		}
	}
	show("all", totals)
	return nil
}

func show(work string, measured []measurement) {
	for i, each := range measured {
		ratio := ""
		if i > 0 {
			ratio = fmt.Sprintf("bulkhead takes %.3g times as long (%.3g times faster)", measured[0].seconds/each.seconds, each.seconds/measured[0].seconds)
		}
		fmt.Printf("%-24.24s %-12s %8.3f s %8.3f s CPU %5d MiB  %s\n", work, each.name, each.seconds, each.cpuSeconds, each.peakBytes>>20, ratio)
	}
}
