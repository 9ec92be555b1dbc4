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

// An engine remembers what Dockerfiles say, since a launcher's every form runs the same image.
type engine struct {
	// images holds a map[recipe]*fact.Subject for each context, as long as that lives.
	images sync.Map
}

type recipe struct{ dockerfile, context, stage string }

// image returns the facts of an image that is built here, or nil when its Dockerfile is not read.
func (e *engine) image(ctx *analyzers.Context, build *fact.ImageBuild, at fact.Position) *fact.Subject {
	owner := weak.Make(ctx)
	stored, existed := e.images.LoadOrStore(owner, map[recipe]*fact.Subject{})
	if !existed {
		runtime.AddCleanup(ctx, e.images.Delete, any(owner))
	}
	images, key := stored.(map[recipe]*fact.Subject), recipe{build.Dockerfile, build.Context, build.Stage}
	if _, known := images[key]; !known {
		images[key] = readImage(ctx, key, at)
	}
	return images[key]
}

func readImage(ctx *analyzers.Context, from recipe, at fact.Position) *fact.Subject {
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
	dockerfile.ReadSource(ctx.Aside(), built, file.Source, dockerfile.Build{Context: from.context, Target: from.stage})
	return built
}
