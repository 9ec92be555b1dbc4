package dockerrun

import (
	"io/fs"
	"runtime"
	"sync"
	"weak"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// consultCost is what each byte of a Dockerfile takes from the budget of a script that runs its image.
const consultCost = 8

// An engine remembers what earlier commands said.
type engine struct {
	// memories holds a *memory for each context, as long as that lives.
	memories sync.Map
}

type memory struct {
	// images holds what Dockerfiles say, since a launcher's every form runs the same image.
	images map[recipe]*builtImage
	// enclosed holds the containers with no route out, to which a later command may give one.
	enclosed map[started][]*fact.Subject
}

// A builtImage is what a Dockerfile says.
type builtImage struct {
	*fact.Subject
	dockerfile.Image
}

type recipe struct {
	dockerfile, context, stage string
	isGivenCommand             bool
}

// started is a container's name in the script that runs it.
type started struct {
	by   *fact.Subject
	name string
}

func (e *engine) memoryOf(ctx *analyzers.Context) *memory {
	owner := weak.Make(ctx)
	stored, existed := e.memories.LoadOrStore(owner, &memory{images: map[recipe]*builtImage{}, enclosed: map[started][]*fact.Subject{}})
	if !existed {
		runtime.AddCleanup(ctx, e.memories.Delete, any(owner))
	}
	return stored.(*memory)
}

// image returns the facts of an image that is built here, or nil when its Dockerfile is not read.
func (e *engine) image(ctx *analyzers.Context, build *fact.ImageBuild, isGivenCommand bool, at fact.Position) *builtImage {
	images, key := e.memoryOf(ctx).images, recipe{build.Dockerfile, build.Context, build.Stage, isGivenCommand}
	if _, known := images[key]; !known {
		images[key] = readImage(ctx, key, at)
	}
	return images[key]
}

func readImage(ctx *analyzers.Context, from recipe, at fact.Position) *builtImage {
	from.dockerfile = ctx.Spelling(from.dockerfile)
	info, err := fs.Stat(ctx.Tree, from.dockerfile)
	if err != nil || !ctx.Afford(at, int(min(info.Size(), budget.Steps))*consultCost) {
		return nil
	}
	file, err := analyzers.ReadFile(ctx.Tree, from.dockerfile)
	if err != nil {
		return nil
	}
	built := &fact.Subject{}
	image := dockerfile.ReadSource(ctx.Aside(), built, file.Source, dockerfile.Build{Context: from.context, Target: from.stage, IsGivenCommand: from.isGivenCommand})
	return &builtImage{built, image}
}
