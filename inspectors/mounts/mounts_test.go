package mounts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestTooManyMountsAreReported(t *testing.T) {
	for line, count := range map[string]int{"/dev/sda /%d ext4 rw\n": analyzers.MaxFacts + 1, "devpts /%d devpts rw\n": maxEntries} {
		var text strings.Builder
		text.WriteString("overlay / overlay rw\n")
		for i := range count {
			fmt.Fprintf(&text, line, i)
		}
		ctx := analyzers.NewContext(&analyzers.Target{}, nil)
		Inspect(ctx, ctx.Declare(fact.Subject{Kind: fact.KindHost}), analyzers.NewFile("mounts", []byte(text.String())), "")
		found, _ := analyzers.Finish(ctx)
		isReported := false
		for _, subject := range found.Subjects {
			for problem := range fact.Of[fact.Problem](subject) {
				isReported = isReported || problem.Kind == fact.TooLarge
			}
		}
		if !isReported {
			t.Errorf("%d lines of %q are not too large", count, line)
		}
	}
}

func FuzzInspect(f *testing.F) {
	f.Add("2 1 0:60 / / ro - overlay overlay rw\n3 2 8:1 /@/etc /a rw - btrfs /dev/sda rw,subvol=/@")
	f.Add("/dev/disk3 on / (apfs, local)\ntmpfs /run tmpfs rw 0 0")
	f.Fuzz(func(t *testing.T, text string) {
		ctx, host := analyzers.NewContext(&analyzers.Target{}, nil), &fact.Subject{}
		view := Inspect(ctx, host, analyzers.NewFile("mounts", []byte(text)), "/work")
		if view.Sandbox == BareHost && fact.First[fact.Mount](host) != nil {
			t.Error("a bare host lists its mounts")
		}
	})
}
