# Installs the pinned tools into a cache outside the checkout.
#
# A tool's folder is named after a checksum of its pins, so checkouts share it and a changed pin
# installs afresh. Its .ready file comes last, so an interrupted install starts over.

CACHE ?= $(or $(CHATLAKE_CACHE),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/chatlake)
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda || true)

checksum = $(firstword $(shell cat $(1) | cksum))

SPARK_ENV := $(CACHE)/spark-$(call checksum,tools/spark.conda.txt tools/spark.txt)
PY311_ENV := $(CACHE)/spark311-$(call checksum,tools/spark311.conda.txt tools/spark311.txt)
AWS_ENV   := $(CACHE)/aws-$(call checksum,tools/aws.conda.txt tools/aws.txt)
LINT_ENV  := $(CACHE)/lint-$(call checksum,tools/lint.conda.txt)
JARS      := $(CACHE)/jars-$(call checksum,tools/jars.txt)

# with_spark runs a command with EMR's versions of Python, Java and Spark.
with_spark = env -u SPARK_HOME -u PYTHONPATH PATH="$(SPARK_ENV)/bin:$$PATH" \
	JAVA_HOME="$(SPARK_ENV)/lib/jvm" PYSPARK_PYTHON="$(SPARK_ENV)/bin/python" \
	PYTHONDONTWRITEBYTECODE=1 SPARK_LOCAL_IP=127.0.0.1 CHATLAKE_JARS="$(JARS)"

# quietly shows what a command prints only if it fails.
quietly = { log=$$($(1) 2>&1) || { printf '%s\n' "$$log" >&2; exit 1; }; }

define conda_create
@test -n "$(CONDA)" || { echo "Missing: micromamba, mamba or conda. Install one of them." >&2; exit 1; }
@rm -rf "$(@D)"
@$(call quietly,"$(CONDA)" create --yes --quiet --override-channels --channel conda-forge --prefix "$(@D)" --file $(1))
endef

pip_install = @"$(@D)/bin/uv" pip install --quiet --system-certs --compile-bytecode \
	--cache-dir "$(CACHE)/uv" --python "$(@D)/bin/python" --no-deps --requirement $(1)

$(SPARK_ENV)/.ready:
	@echo "==> Installing Python, Java and Spark (about 500 MB to fetch)" >&2
	$(call conda_create,tools/spark.conda.txt)
	$(call pip_install,tools/spark.txt)
	@touch "$@"

$(PY311_ENV)/.ready:
	@echo "==> Installing Python 3.11 and Spark for it" >&2
	$(call conda_create,tools/spark311.conda.txt)
	$(call pip_install,tools/spark311.txt)
	@touch "$@"

$(AWS_ENV)/.ready:
	@echo "==> Installing moto, Trino and the AWS provider (about 1 GB to fetch)" >&2
	$(call conda_create,tools/aws.conda.txt)
	$(call pip_install,tools/aws.txt)
	@touch "$@"

$(LINT_ENV)/.ready:
	@echo "==> Installing the linters" >&2
	$(call conda_create,tools/lint.conda.txt)
	@touch "$@"

# conda's Java knows only the public authorities, and a company's package mirror may use its own.
system_trust = $(addprefix -Djavax.net.ssl.trustStore=,$(firstword $(wildcard /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts)))

ICEBERG_JAR := $(JARS)/iceberg-spark-runtime-3.5_2.12.jar
ALL_JARS    := $(patsubst %,$(JARS)/%.jar.ready,$(shell cut -d : -f 2 tools/jars.txt))

$(JARS)/%.jar.ready: | $(SPARK_ENV)/.ready
	@echo "==> Fetching $*" >&2
	@mkdir -p "$(@D)"
	@$(call quietly,$(with_spark) MAVEN_OPTS="$(system_trust) $$MAVEN_OPTS" \
		mvn --batch-mode --quiet -Dstyle.color=never -Dmaven.repo.local="$(CACHE)/maven" \
		org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy \
		-Dartifact="$$(grep -F ':$*:' tools/jars.txt)" -DoutputDirectory="$(@D)" -Dmdep.stripVersion)
	@touch "$@"

.PHONY: need-go
need-go:
	@command -v go >/dev/null || { echo "Missing: Go. Install the version that go.mod names, or a later one." >&2; exit 1; }

lock = "$(SPARK_ENV)/bin/uv" pip compile --quiet --system-certs --no-header --no-annotate \
	--python-version $(2) tools/$(1).in --output-file tools/$(1).txt

.PHONY: lock
lock: $(SPARK_ENV)/.ready ## Pin the Python packages of tools/*.in again
	$(call lock,spark,3.9)
	$(call lock,spark311,3.11)
	$(call lock,aws,3.11)
