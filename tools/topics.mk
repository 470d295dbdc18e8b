# The topic runtime: the packages and the embedding model that topics need beyond EMR's image.

TOPIC_RUNTIME := $(CACHE)/topics-$(call checksum,assets/build-topic-runtime.py assets/topic-runtime.txt)

build_topic_runtime = $(with_spark) PIP_ROOT_USER_ACTION=ignore \
	python assets/build-topic-runtime.py --requirements=assets/topic-runtime.txt

$(TOPIC_RUNTIME)/.ready: | $(SPARK_ENV)/.ready
	@echo "==> Installing the topic model and its packages (about 120 MB to fetch)" >&2
	@rm -rf "$(@D)"
	@$(build_topic_runtime) --folder="$(@D)"
	@touch "$@"

.PHONY: topic-runtime
topic-runtime: $(SPARK_ENV)/.ready ## Pack dist/topic-runtime.tar.gz for a stack with no network [ARGS='--architecture=ARM64']
	@$(build_topic_runtime) --archive=dist/topic-runtime.tar.gz --architecture=X86_64 $(ARGS)

.PHONY: lock-topics
lock: lock-topics
lock-topics: $(SPARK_ENV)/.ready
	"$(SPARK_ENV)/bin/uv" pip compile --quiet --system-certs --no-header --no-annotate --no-deps \
		--generate-hashes --python-version 3.9 tools/topics.in --output-file assets/topic-runtime.txt
