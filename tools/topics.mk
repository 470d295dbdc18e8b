# The topic runtime: the packages and the embedding models that topics need beyond EMR's image.

TOPIC_RUNTIME := $(CACHE)/topics-$(call checksum,assets/build-topic-runtime.py assets/topic-runtime.txt assets/convert-model.*)

runtime_builder = assets/build-topic-runtime.py --requirements=assets/topic-runtime.txt \
	--converter=assets/convert-model.py --converter-requirements=assets/convert-model.txt
build_topic_runtime = $(with_spark) PIP_ROOT_USER_ACTION=ignore python $(runtime_builder)

$(TOPIC_RUNTIME)/.ready: | $(SPARK_ENV)/.ready
	@echo "==> Installing the topic models and their packages (about 600 MB to fetch)" >&2
	@rm -rf "$(@D)"
	@$(call quietly,$(build_topic_runtime) --folder="$(@D)")
	@touch "$@"

.PHONY: topic-runtime
topic-runtime: $(SPARK_ENV)/.ready ## Pack dist/topic-runtime.tar.gz for a stack with no network [ARGS='--architecture=ARM64']
	@$(build_topic_runtime) --archive=dist/topic-runtime.tar.gz --architecture=X86_64 $(ARGS)

lock_with_hashes = "$(SPARK_ENV)/bin/uv" pip compile --quiet --system-certs --no-header --no-annotate --no-deps \
	--generate-hashes --python-version 3.9 tools/$(1).in --output-file assets/$(2).txt

.PHONY: lock-topics
lock: lock-topics
lock-topics: $(SPARK_ENV)/.ready
	$(call lock_with_hashes,topics,topic-runtime)
	$(call lock_with_hashes,converter,convert-model)
