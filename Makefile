GOLANGCI_LINT := v2.15.0
OXLINT := 1.99.0
VERSION = $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cmd/bulkhead/version.go)
SOURCE_DATE_EPOCH ?= $(or $(shell git log -1 --format=%ct),$(error outside a git clone, set SOURCE_DATE_EPOCH))
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'

.PHONY: build example test race shipping platforms conform lint docs bench fuzz dist clean

build:
	$(BUILD) -o bin/bulkhead ./cmd/bulkhead

example: build
	cd fixtures/example && ../../bin/bulkhead --fail-on never

test:
	go test -timeout 30m ./...

race:
	go test -race -short -timeout 40m ./...

# Builds the release and the image for this platform, and uses them, the CI templates and the hooks as people would.
shipping:
	go test -timeout 30m ./cmd/bulkhead -run TestShipping -shipping

# Runs the Windows build under Wine and the arm64 build under qemu-user. The macOS build is only compiled.
# Emulation is slow, so arm64 runs some areas of the scenarios. AREAS=. runs all.
AREAS := ^(pilot|config|code|helm|terraform)$$
platforms:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -trimpath ./cmd/bulkhead
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go test -trimpath -count=1 -exec $(CURDIR)/conform/wine ./cmd/bulkhead -timeout 30m -run '^Test(Scenarios|Scripts|Platform.*|FixEditsEachSyntax)$$'
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go test -trimpath -count=1 -exec $(CURDIR)/conform/qemu ./cmd/bulkhead -timeout 30m -run '^TestPlatform|^TestScenarios$$/$(AREAS)'

# LATEST=1 asks the newest releases. UPDATE=1 records the answers.
conform:
	conform/run ./... $(if $(UPDATE),-update)

bin/golangci-lint-$(GOLANGCI_LINT)/golangci-lint:
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)

lint: bin/golangci-lint-$(GOLANGCI_LINT)/golangci-lint
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	$< run ./...
	npm exec --yes --ignore-scripts -- oxlint@$(OXLINT) --deny-warnings conform app
	shellcheck .ci/run conform/run conform/offline conform/qemu conform/wine docs/examples/stack/*.sh packaging/*.sh packaging/action/*.sh

# Rewrites the rule reference, the output that the README shows, the rates of agreement, and the table of gitleaks' patterns.
docs:
	go test ./internal/secret -run TestTheTableIsThatOfGitleaks -update
	go test ./conform/... -update
	go test ./cmd/bulkhead -run 'TestRuleReference|TestReadmeShows|TestAgreementTable' -update

bench: build
	go run ./internal/bench $(BENCHFLAGS) bin/bulkhead

FUZZTIME := 1m
fuzz:
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | sed 's|/[^/]*:func | |' | while read -r package target; do \
		echo "$$package $$target"; go test "$$package" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit 1; \
	done

# TARGETS=linux_amd64,darwin_arm64 builds only those.
dist:
	sed '$(if $(TARGETS),s/targets: .*/targets: [$(TARGETS)]/)' .goreleaser.yaml | \
		VERSION=$(VERSION) SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) DATE=$$(jq -nr '$(SOURCE_DATE_EPOCH) | todate') \
		goreleaser release --snapshot --clean --config -

clean:
	rm -rf bin dist
