# Go is all that run, build, install, test, torture and dist need.

PREFIX  ?= $(HOME)/.local
COMMIT  ?= $(shell git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)
VERSION ?= $(shell git describe --tags 2>/dev/null || echo dev)

# Tools that are not part of the build are kept outside the tree.
CACHE         ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/paneward-dev
AGENTS        ?= $(CACHE)/agents
LINT_VERSION  := v2.12.2
GOLANGCI_LINT ?= $(CACHE)/golangci-lint-$(LINT_VERSION)/golangci-lint

TESTFLAGS  ?=
BENCHFLAGS ?=
ROUNDS     ?= 500
PLATFORMS  := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# Nearly all of the binary ends up in memory, so these are built without inlining. The emulator, the painter and search keep it.
# So does tmuxkeys: the linker may give its copy of the sort for runes to x/ansi, which runs one as every hook starts.
module := github.com/paneward/paneward
small  := $(addprefix $(module)/,app hooks journal restore snapshot ui/dialog) github.com/pelletier github.com/spf13 go.yaml.in \
	$(addprefix github.com/charmbracelet/,bubbles lipgloss)
inline := $(small:%=-gcflags=%/...=-l) $(patsubst %,-gcflags=$(module)/app/internal/%/...=,search tmuxkeys)

stamp := $(module)/app/build
flags := -trimpath $(inline) -ldflags '-s -w -funcalign=16 -X $(stamp).version=$(VERSION) -X $(stamp).commit=$(COMMIT)'
build := CGO_ENABLED=0 go build $(flags)
man   := CGO_ENABLED=0 go run $(flags) ./app/cli/man

.PHONY: build run install test test-compat test-agents torture soak bench lint cross dist clean

build:
	$(build) -o .build/paneward .

run: build
	.build/paneward

# The rename leaves a running paneward its old file.
install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 .build/paneward "$(DESTDIR)$(PREFIX)/bin/.paneward.new"
	mv -f "$(DESTDIR)$(PREFIX)/bin/.paneward.new" "$(DESTDIR)$(PREFIX)/bin/paneward"
	$(man) "$(DESTDIR)$(PREFIX)/share/man/man1"

test:
	go test $(TESTFLAGS) ./...

test-compat:
	go test -tags compat -count=1 $(TESTFLAGS) ./app/e2e/compat/...

test-agents:
	.ci/install-agents "$(AGENTS)"
	PANEWARD_TEST_AGENTS="$(AGENTS)" go test -tags agents -count=1 -timeout 45m $(TESTFLAGS) ./app/e2e/agents
	PANEWARD_TEST_AGENTS="$(AGENTS)" go test -tags agents -count=1 -timeout 30m -v $(TESTFLAGS) ./app/e2e/agents/powercut

torture:
	PANEWARD_TORTURE_ROUNDS=$(ROUNDS) go test -tags torture -count=1 -timeout 0 -v $(TESTFLAGS) ./app/e2e/torture/...

soak:
	go test -count=1 -timeout 30m -v -run Soak $(TESTFLAGS) ./app/e2e -soak 300

bench: build
	go run ./app/bench -paneward .build/paneward $(BENCHFLAGS)

lint: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "run gofmt -w on: $$unformatted" >&2; exit 1; }
	go vet -tags agents,compat,torture ./...
	"$(GOLANGCI_LINT)" run ./...

$(GOLANGCI_LINT):
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

cross:
	GOOS=darwin GOARCH=arm64 $(build) -o /dev/null .
	GOOS=darwin GOARCH=arm64 go vet ./...

dist: build
	rm -rf .dist
	mkdir -p .dist/common/man .dist/common/completions
	cp README.md .dist/common/
	cp -R docs .dist/common/
	$(man) .dist/common/man
	.build/paneward completion bash >.dist/common/completions/paneward.bash
	.build/paneward completion zsh >.dist/common/completions/_paneward
	.build/paneward completion fish >.dist/common/completions/paneward.fish
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=paneward-$(VERSION)-$$os-$$arch; \
		cp -R .dist/common .dist/$$name; \
		GOOS=$$os GOARCH=$$arch $(build) -o .dist/$$name/paneward .; \
		tar -C .dist -czf .dist/$$name.tar.gz $$name; \
		rm -r .dist/$$name; \
	done
	rm -r .dist/common
	cd .dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz >SHA256SUMS

clean:
	rm -rf .build .dist
