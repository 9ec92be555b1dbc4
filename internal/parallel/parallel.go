// Package parallel spreads numbered pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do with every number below count, and returns when all calls have.
// A panic in one is raised again in the caller, who may recover from it.
func Each(count int, do func(i int)) { EachOn(runtime.GOMAXPROCS(0), count, do) }

// EachOn is Each on no more than a number of cores.
func EachOn(cores, count int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	failures := make([]any, min(count, cores, runtime.GOMAXPROCS(0)))
	for worker := range failures {
		workers.Go(func() {
			defer func() { failures[worker] = recover() }()
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	for _, failure := range failures {
		if failure != nil {
			panic(failure)
		}
	}
}

// Map returns what convert makes of each item, in their order.
func Map[In, Out any](items []In, convert func(In) Out) []Out {
	converted := make([]Out, len(items))
	Each(len(items), func(i int) { converted[i] = convert(items[i]) })
	return converted
}
