package schema

import (
	"flag"
	"testing"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	_ = flag.Set("rapid.seed", "1") // rapid defines it
	m.Run()
}
