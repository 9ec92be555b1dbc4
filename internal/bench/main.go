// Command bench generates inputs, times bulkhead and a reference in turn, and
// prints the ratios of their medians. docs/performance.md holds its figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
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

const trivy = "trivy fs --quiet --scanners misconfig,secret --skip-check-update --skip-version-check --disable-telemetry ."

var works = []work{
	{"pilot", writePilots, "scan", []string{"agentshield scan --path . --format json", trivy}},
	{"tree", writeLargeTree, "scan", []string{"rg -uu -l -F bulkhead"}},
	{"image", writeImage, "image image.tar", []string{"sh unpack.sh"}},
	{"transcripts", writeTranscripts, "host --home .", nil},
	{"policies", writePolicies, "scan", nil},
}

func main() {
	scale := flag.Int("scale", 1, "multiply every input's size")
	runs := flag.Int("runs", 5, "time each command this often; quick ones ten times as often")
	only := flag.String("only", "", "run only the works whose names are in this list")
	keep := flag.String("keep", "", "generate the inputs below this directory and leave them there")
	flag.Parse()
	program, err := filepath.Abs(flag.Arg(0))
	for _, each := range works {
		if err == nil && (*only == "" || strings.Contains(*only, each.name)) {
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
	commands := [][]string{append([]string{program}, strings.Fields(w.args)...)}
	for _, reference := range w.references {
		commands = append(commands, strings.Fields(reference))
	}
	measured, err := measure(commands, dir, home, runs)
	for i, each := range measured {
		ratio := ""
		if i > 0 {
			ratio = fmt.Sprintf("bulkhead takes %.3g times as long (%.3g times faster)", measured[0].seconds/each.seconds, each.seconds/measured[0].seconds)
		}
		fmt.Printf("%-12s %-12s %8.3f s %8.3f s CPU %5d MiB  %s\n", w.name, each.name, each.seconds, each.cpuSeconds, each.peakBytes>>20, ratio)
	}
	return err
}
