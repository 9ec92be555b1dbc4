package engine

import (
	"context"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/inspectors/image"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/source"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// ReadImage turns a container image into facts, and says which image it was.
func ReadImage(ctx context.Context, request source.Request) (finding.Target, fact.Set, error) {
	read, err := image.Read(ctx, request, builtin.Registry())
	if err != nil {
		return finding.Target{}, fact.Set{}, err
	}
	found := read.Facts(func(target *analyzers.Target) fact.Set { return Analyze(target) })
	return finding.Target{ID: read.Name, Kind: finding.TargetImage, Revision: read.ID}, found, nil
}
