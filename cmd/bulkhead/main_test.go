package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on PATH as bulkhead, so that tests run the real program.
func TestMain(m *testing.M) {
	testscript.Main(tidyRun{m}, map[string]func(){"bulkhead": main})
}

// A tidyRun removes testscript's copy of the program, which testscript itself cannot under Wine 8.
type tidyRun struct{ *testing.M }

func (r tidyRun) Run() int {
	// testscript has put its own directory first.
	dir := filepath.Dir(filepath.SplitList(os.Getenv("PATH"))[0])
	if runtime.GOOS == "windows" && strings.HasPrefix(filepath.Base(dir), "testscript-main") {
		defer removeEach(dir)
	}
	return r.M.Run()
}
