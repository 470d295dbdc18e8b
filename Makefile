VERSION := $(shell cat cmd/chatlake/version.txt)

.DEFAULT_GOAL := help
.NOTPARALLEL:

# Pulumi builds with -trimpath, and any other set of flags would compile pulumi-aws again.
export GOFLAGS := $(strip $(filter-out -trimpath,$(shell go env GOFLAGS 2>/dev/null || true)) -trimpath)

include tools/tools.mk
include tools/browser.mk
include tools/topics.mk
include tools/job.mk
include sandbox/sandbox.mk

GO_MODULES := . sandbox sandbox/plugins/aws

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: test
test: test-go test-sandbox test-job test-job-311 ## Run the tests, end-to-end ones included
	@$(MAKE) --no-print-directory e2e PKG=./e2e/...

.PHONY: test-go
test-go: need-go browser ## Test the components, the provider and the commands
	go test ./...

.PHONY: test-slow
test-slow: test-job-slow test-dist ## Run the fault scenarios that are too slow for every change
	@$(MAKE) --no-print-directory e2e PKG='./e2e/account ./e2e/erasure ./e2e/lifecycle ./e2e/manual ./e2e/pullrequests' ARGS='-tags slow'

.PHONY: test-dist
test-dist: dist ## Run the demo from the unpacked archive
	@folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
	tar -xzf dist/chatlake-$(VERSION).tar.gz -C "$$folder" && \
	$(MAKE) -C "$$folder/chatlake-$(VERSION)" demo && test -s "$$folder/chatlake-$(VERSION)/report.html"

.PHONY: lint
lint: lint-python lint-scripts lint-go ## Run every linter

.PHONY: lint-go
lint-go: need-go $(LINT_ENV)/.ready
	@for module in $(GO_MODULES); do \
		echo "==> golangci-lint in $$module (minutes the first time, while Go compiles)" >&2; \
		(cd $$module && "$(LINT_ENV)/bin/golangci-lint" run --allow-serial-runners --build-tags slow) || exit 1; \
	done

.PHONY: lint-scripts
lint-scripts: $(LINT_ENV)/.ready
	"$(LINT_ENV)/bin/actionlint" -shellcheck "$(LINT_ENV)/bin/shellcheck" .github/workflows/*.yaml
	"$(LINT_ENV)/bin/shellcheck" .ci/run $(shell find . -name '*.sh')

.PHONY: dist
dist: ## Pack the latest commit as dist/chatlake-VERSION.tar.gz
	@mkdir -p dist
	git archive --prefix=chatlake-$(VERSION)/ --output=dist/chatlake-$(VERSION).tar.gz HEAD
