# The Spark job on this machine: run it, test it, lint it and measure it.

JOB_TOOLS := $(SPARK_ENV)/.ready $(ICEBERG_JAR).ready $(TOPIC_RUNTIME)/.ready

with_job = $(with_spark) SPARK_CONF_DIR="$(CURDIR)/tools/job" PYTHONPATH="$(CURDIR)/assets" LC_ALL=C.UTF-8 \
	CHATLAKE_TOPIC_RUNTIME="$(TOPIC_RUNTIME)"
pytest   = $(with_job) HYPOTHESIS_STORAGE_DIRECTORY="$(CACHE)/hypothesis" python -m pytest

# RAW and OUT reach the shell through the environment, where any character is safe.
unexport RAW OUT
job: export JOB_RAW := $(value RAW)
job: export JOB_OUT := $(value OUT)

.PHONY: job
job: $(JOB_TOOLS) ## Find the gaps on local Spark: make job [RAW=dir] [OUT=dir to keep the tables] [ARGS='--flags']
	@test -d "$${JOB_RAW:=assets/sample}" || { echo "RAW is not a folder: $$JOB_RAW" >&2; exit 2; }; \
	if test -z "$$JOB_OUT"; then JOB_OUT=$$(mktemp -d) && trap 'rm -rf "$$JOB_OUT"' EXIT && trap 'exit 130' INT TERM; fi; \
	echo "==> Reading $$JOB_RAW, and finding its topics and gaps" >&2 && mkdir -p -- "$$JOB_OUT" && \
	raw=$$(CDPATH= cd -- "$$JOB_RAW" && pwd) && out=$$(CDPATH= cd -- "$$JOB_OUT" && pwd) && \
	$(with_job) spark-submit --driver-class-path "$(ICEBERG_JAR)" \
		--conf "spark.sql.catalog.local.warehouse=$$out/warehouse" \
		assets/spark-with-iceberg.py --raw="$$raw" --database=chatlake \
		--stopwords="$(CURDIR)/assets/stopwords.txt" --summary="$$out/summary.json" \
		--topic-runtime="$(TOPIC_RUNTIME)" --show-questions $(ARGS)

.PHONY: test-job
test-job: $(JOB_TOOLS) $(ALL_JARS) ## Test the job
	$(pytest) -m 'not slow' $(ARGS)

$(TOPIC_RUNTIME)-311/.ready: | $(PY311_ENV)/.ready
	@rm -rf "$(@D)"
	@PIP_ROOT_USER_ACTION=ignore "$(PY311_ENV)/bin/python" $(runtime_builder) --folder="$(@D)"
	@touch "$@"

# All tests that need no Spark, and those on Spark that are marked each_python.
.PHONY: test-job-311
test-job-311: $(JOB_TOOLS) $(ALL_JARS) $(PY311_ENV)/.ready $(TOPIC_RUNTIME)-311/.ready ## Test the job on Python 3.11 with an old pyarrow
	$(with_job) PATH="$(PY311_ENV)/bin:$$PATH" PYSPARK_PYTHON="$(PY311_ENV)/bin/python" \
		CHATLAKE_TOPIC_RUNTIME="$(TOPIC_RUNTIME)-311" HYPOTHESIS_STORAGE_DIRECTORY="$(CACHE)/hypothesis" \
		python -m pytest -m 'not slow and (not spark or each_python)' $(ARGS)

.PHONY: test-job-slow
test-job-slow: $(JOB_TOOLS) $(ALL_JARS) ## Test the job's slow fault scenarios
	$(pytest) -m slow $(ARGS)

.PHONY: lint-python
lint-python: $(SPARK_ENV)/.ready ## Run ruff and mypy
	$(with_spark) ruff check --no-cache
	$(with_spark) ruff format --no-cache --check
	$(with_spark) mypy --cache-dir "$(CACHE)/mypy"

.PHONY: bench
bench: $(JOB_TOOLS) ## Measure the job beside a baseline: make bench [ARGS='--megabytes 50 --case full']
	@$(with_job) python bench/run.py --exports "$(CACHE)/bench-$(call checksum,bench/generate.py)" $(ARGS)
