package schema

import (
	"encoding/gob"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// childArgument makes this executable the child of an Evaluator.
const childArgument = "--internal-evaluate-cue"

// ServeIfChild is the first call of a program, or a test binary, that uses an Evaluator. It returns only if this process is not one's child.
func ServeIfChild() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		debug.SetMaxStack(MaxMemory / 4)
		debug.SetMemoryLimit(MaxMemory * 3 / 4)
		serve(os.Stdin, os.Stdout)
		os.Exit(0)
	}
}

// serve answers requests until its input ends.
func serve(input io.Reader, output io.Writer) {
	requests, outcomes := gob.NewDecoder(input), gob.NewEncoder(output)
	for {
		var asked request
		if requests.Decode(&asked) != nil {
			return
		}
		// What an earlier evaluation left behind is not this one's.
		if heldMemory() > MaxMemory/4 {
			debug.FreeOSMemory()
		}
		done := make(chan struct{})
		go watch(done)
		outcome := answer(asked)
		done <- struct{}{} // Once the watch has taken it, it cannot end the next evaluation.
		if outcomes.Encode(outcome) != nil {
			return
		}
	}
}

// watch ends the process when an evaluation passes the memory cap or the deadline. Time
// in which a busy machine did not run it is not counted, so that load changes no verdict.
func watch(done <-chan struct{}) {
	started, spentBefore := time.Now(), processorTime()
	ticks := time.Tick(5 * time.Millisecond)
	for {
		select {
		case <-done:
			return
		case <-ticks:
			isLate := min(time.Since(started), processorTime()-spentBefore) > Deadline
			if isLate || heldMemory() > MaxMemory {
				os.Exit(1)
			}
		}
	}
}

func heldMemory() uint64 {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	return memory[0].Value.Uint64() - memory[1].Value.Uint64()
}
