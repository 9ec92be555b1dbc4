package policy_test

import (
	"testing"

	"github.com/bulkhead-lint/bulkhead/schema"
)

func TestMain(m *testing.M) {
	schema.ServeIfChild()
	m.Run()
}
