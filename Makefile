GOLANGCI_LINT := v2.15.0
OXLINT := 1.99.0
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST := dist
VERSION = $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cmd/bulkhead/version.go)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'

.PHONY: build example test race conform lint docs bench fuzz dist clean

build:
	$(BUILD) -o bin/bulkhead ./cmd/bulkhead

example: build
	cd fixtures/example && ../../bin/bulkhead --fail-on never

test:
	go test -timeout 30m ./...

race:
	go test -race -short -timeout 40m ./...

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
	shellcheck .ci/run conform/run conform/offline docs/examples/stack/*.sh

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

dist:
	rm -rf $(DIST) && mkdir -p $(DIST)
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=bulkhead_$(VERSION)_$${os}_$$arch; echo $$name; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o $(DIST)/$$name/ ./cmd/bulkhead; \
		cp -R LICENSE README.md CHANGELOG.md SECURITY.md docs $(DIST)/$$name/; \
		tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; rm -r $(DIST)/$$name; \
	done
	cd $(DIST) && { sha256sum *.tar.gz 2>/dev/null || shasum -a 256 *.tar.gz; } >SHA256SUMS

clean:
	rm -rf bin dist
