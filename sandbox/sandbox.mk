# The sandbox: AWS on one machine. Its programs are built into the cache, each in a folder named
# after a checksum of its sources.

PULUMI_VERSION := $(shell awk '$$1 == "github.com/pulumi/pulumi/pkg/v3" { print $$2 }' sandbox/go.mod)

# An official install has its Go language host beside it. Another version, such as the one that
# GitHub's runners come with, is passed over, so that the tests mean the same everywhere.
installed_pulumi := $(realpath $(shell command -v pulumi))
installed_host   := $(if $(installed_pulumi),$(wildcard $(dir $(installed_pulumi))pulumi-language-go))
official_pulumi  := $(if $(installed_host),$(filter $(PULUMI_VERSION),$(shell PULUMI_SKIP_UPDATE_CHECK=true pulumi version)))

BUILT_PULUMI := $(CACHE)/pulumi-$(PULUMI_VERSION)/pulumi
PULUMI       := $(if $(official_pulumi),$(installed_pulumi),$(BUILT_PULUMI))

# plugin gives the path of plugin $(1), in the folder $(2) that Pulumi expects, built from $(3).
plugin = $(CACHE)/plugin-$(call checksum,$(filter-out %_test.go,$(wildcard $(3))))/$(1)-$(2)/pulumi-$(1)

GO_HOST     := $(call plugin,language-go,$(PULUMI_VERSION),sandbox/plugins/language-go/* sandbox/internal/process/*)
AWSX_PLUGIN := $(call plugin,resource-awsx,v2.22.0,sandbox/plugins/awsx/* sandbox/internal/process/*)
AWS_PLUGIN  := $(call plugin,resource-aws,v6.83.4,sandbox/plugins/aws/*)
PLUGINS     := $(if $(official_pulumi),,$(GO_HOST)) $(AWSX_PLUGIN) $(AWS_PLUGIN)

# go_build builds package $(2) of the module in $(1). An interrupted build leaves no target.
go_build = @mkdir -p "$(@D)" && $(call quietly,go -C $(1) build -buildvcs=false -ldflags "-s -w $(3)" -o "$@.$$$$" $(2)) && mv "$@.$$$$" "$@"

$(BUILT_PULUMI): | need-go
	@echo "==> Building Pulumi $(PULUMI_VERSION) (several minutes, once)" >&2
	$(call go_build,sandbox,github.com/pulumi/pulumi/pkg/v3/cmd/pulumi,-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$(PULUMI_VERSION))

$(GO_HOST): | need-go
	@echo "==> Building the Go language host" >&2
	$(call go_build,sandbox,./plugins/language-go)

$(AWSX_PLUGIN): | need-go
	@echo "==> Building the awsx plugin (a few minutes, once)" >&2
	$(call go_build,sandbox,./plugins/awsx)

$(AWS_PLUGIN): | need-go
	@echo "==> Building the aws plugin (several minutes, once)" >&2
	$(call go_build,sandbox/plugins/aws,.)

.PHONY: sandbox-tools
sandbox-tools: need-go $(SPARK_ENV)/.ready $(ALL_JARS) $(AWS_ENV)/.ready $(PULUMI) $(PLUGINS)
	@$(call quietly,go list -deps ./... && go -C sandbox list -deps ./cmd/...) # This fetches their modules.

with_sandbox_tools = SANDBOX_PROJECT="$(CURDIR)" SANDBOX_CACHE="$(CACHE)" SANDBOX_PULUMI="$(PULUMI)" \
	SANDBOX_SPARK_ENV="$(SPARK_ENV)" SANDBOX_AWS_ENV="$(AWS_ENV)" SANDBOX_JARS="$(JARS)" \
	SANDBOX_PLUGINS="$(strip $(PLUGINS))" SANDBOX_VERSION="$(VERSION)"

# `go tool` keeps the launcher in Go's cache and, unlike `go run`, hands it signals and its exit code on.
in_sandbox = $(with_sandbox_tools) exec go -C sandbox tool sandbox

# A variable of the environment reaches the shell as typed, whatever its quotes and dollar signs.
unexport RUN RAW
sandbox: export SANDBOX_RUN := $(value RUN)
demo: export SANDBOX_RAW := $(value RAW)

.PHONY: sandbox demo e2e test-sandbox
sandbox: sandbox-tools ## A shell with the sandbox up and an empty stack selected, or RUN='command'
	@$(in_sandbox) $(if $(value RUN),sh -c "$$SANDBOX_RUN")

demo: sandbox-tools ## Deploy into the sandbox, query, write report.html and destroy; RAW=dir for your export
	@$(in_sandbox) sh sandbox/demo.sh "$$SANDBOX_RAW"

# The tests mostly wait for the AWS provider's fixed delays, so more of them than cores run at once.
e2e: sandbox-tools ## End-to-end tests; PKG=./e2e/NAME and ARGS='-run X -v' narrow them
	@$(with_sandbox_tools) go -C sandbox test -count=1 -timeout 60m -parallel 4 $(or $(PKG),./e2e/...) $(ARGS)

test-sandbox: sandbox-tools ## The sandbox's own tests
	@$(with_sandbox_tools) go -C sandbox test -count=1 -timeout 30m ./internal/... ./cmd/... $(ARGS)
	@$(with_sandbox_tools) go -C sandbox/plugins/aws test -count=1 ./... $(ARGS)
