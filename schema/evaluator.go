package schema

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// The limits on one evaluation of a user's CUE.
const (
	Deadline  = 1500 * time.Millisecond
	MaxMemory = 512 << 20
	// maxStops keeps a tree of runaway files from costing a deadline each.
	maxStops = 10
	// patience is for a child that hangs. One that works ends itself at the deadline.
	patience = 30 * time.Second
)

// An Evaluator runs a user's CUE, which can loop for minutes and cannot be
// cancelled, in a child process that it starts when first needed and reuses.
// The zero value is ready, and safe for concurrent use. Close ends the child.
type Evaluator struct {
	mu    sync.Mutex
	child *child
	stops int
}

// Outcome is what an evaluation gave.
type Outcome struct {
	// Root is the evaluated document. It is nil for constraints, and when there is a Failure.
	Root *doc.Node
	// Violations are conflicts and undecided values in a document, or the ways in which one fails constraints.
	Violations []Violation
	// Breaches are the ways in which a described policy fails own rules.
	Breaches []Breach
	Failure  *Failure
}

// Failure says why CUE gave no result.
type Failure struct {
	Violation
	Kind fact.ProblemKind
}

// request is a CUE file, and what to do with it.
type request struct {
	Path, Text string
	Task       task
	// Document is held against constraints or rules. Without one they are only checked themselves.
	Document *doc.Node
}

// A task is what a file is taken as.
type task int

const (
	asData task = iota
	asConstraints
	asRules
)

// Evaluate returns the data of a CUE file, with positions.
func (e *Evaluator) Evaluate(source *doc.Source) Outcome {
	return e.run(request{Path: source.Path, Text: source.Text})
}

// Constrain unifies a CUE file with a document. With a nil document it only checks that the file compiles.
func (e *Evaluator) Constrain(constraints *doc.Source, document *doc.Node) Outcome {
	return e.run(request{Path: constraints.Path, Text: constraints.Text, Task: asConstraints, Document: document})
}

// Close ends the child process, if there is one.
func (e *Evaluator) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stop()
}

func (e *Evaluator) stop() {
	if e.child != nil {
		e.child.kill()
		_ = e.child.process.Wait() // it was killed
		e.child = nil
	}
}

func (e *Evaluator) run(asked request) Outcome {
	e.mu.Lock()
	defer e.mu.Unlock()
	whole := fact.Position{Path: asked.Path}
	if e.stops >= maxStops {
		return failed(fact.TooLarge, whole, fmt.Sprintf("It was not evaluated, because %d other evaluations of CUE had to be stopped.", maxStops))
	}
	if e.child == nil {
		started, err := startChild()
		if err != nil {
			return failed(fact.Unreadable, whole, fmt.Sprintf("It was not evaluated, because no process could be started for it: %v.", err))
		}
		e.child = started
	}
	outcome, err := e.child.exchange(asked)
	if err != nil {
		e.stop()
		e.stops++
		return failed(fact.TooLarge, whole, fmt.Sprintf("Its evaluation was stopped: CUE may take %v and %d MiB.", Deadline, MaxMemory>>20))
	}
	return outcome
}

func failed(kind fact.ProblemKind, at fact.Position, reason string) Outcome {
	return Outcome{Failure: &Failure{Kind: kind, Violation: Violation{At: at, Reason: reason}}}
}

type child struct {
	process  *exec.Cmd
	requests *gob.Encoder
	outcomes *gob.Decoder
}

func startChild() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(self, childArgument)
	process.Env = []string{}
	var input io.Writer
	var output io.Reader
	if input, err = process.StdinPipe(); err != nil {
		return nil, err
	}
	if output, err = process.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	started := &child{process: process, requests: gob.NewEncoder(input), outcomes: gob.NewDecoder(output)}
	// An empty file shows that the child is up, so that starting is not charged to the first real one.
	if _, err := started.exchange(request{}); err != nil {
		started.kill()
		return nil, errors.Join(err, process.Wait())
	}
	return started, nil
}

func (c *child) kill() { _ = c.process.Process.Kill() } // it may have ended by itself

func (c *child) exchange(asked request) (Outcome, error) {
	timer := time.AfterFunc(patience, c.kill)
	var outcome Outcome
	err := c.requests.Encode(asked)
	if err == nil {
		err = c.outcomes.Decode(&outcome)
	}
	if !timer.Stop() {
		err = os.ErrDeadlineExceeded
	}
	return outcome, err
}
