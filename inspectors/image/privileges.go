package image

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// privileges states the programs that give more than their caller has, beyond those of a stock base image.
func privileges(files map[string]placed) []fact.Fact {
	const executable = 0o111
	var found []fact.Fact
	add := func(name, setting string, opens fact.Remark, undo string) {
		origin := fact.StatedAt(fact.Position{Path: name}).WithFix(remedy.RemoveProgramOrRun.With(undo + " /" + name))
		found = append(found, &fact.Loophole{Origin: origin, Setting: setting, Opens: opens})
	}
	for name, file := range files {
		if file.Detail == nil || !file.Mode.IsRegular() || file.Mode&executable == 0 {
			continue
		}
		switch {
		case knowledge.IsStockSetuid(name):
		case file.Mode&fs.ModeSetuid != 0:
			add(name, "setuid", hole.SetuidProgram.With(name, owner(file.UID)), "chmod u-s")
		case file.Mode&fs.ModeSetgid != 0 && file.GID == 0:
			add(name, "setgid", hole.SetgidProgram.With(name), "chmod g-s")
		}
		if unusual := knowledge.UnusualFileCapabilities(name, file.Capabilities); len(unusual) > 0 {
			add(name, "file capabilities", hole.FileCapabilities.With(append([]string{name}, unusual...)...), "setcap -r")
		}
	}
	slices.SortStableFunc(found, func(a, b fact.Fact) int { return cmp.Compare(a.Source().At.Path, b.Source().At.Path) })
	return found
}

func owner(uid int) string {
	if uid == 0 {
		return "root"
	}
	return fmt.Sprintf("uid %d", uid)
}
