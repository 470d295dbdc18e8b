#!/bin/sh
# The whole path on the export in $1, or on the sample. `make demo` runs it in a sandbox.
set -eu

step() { printf '\n==> %s\n' "$1" >&2; }

# Pulumi's two lines for each resource would push the answer, or the error, off the screen.
quiet_pulumi() {
	failure=0
	log=$(pulumi "$@" --yes --skip-preview --suppress-outputs 2>&1) || failure=$?
	ending=$(printf '%s\n' "$log" | sed -n -E '/^(Diagnostics|Resources):/,$p' | sed -e '/^$/d' -e '/^The resources in the stack have been deleted/,$d')
	printf '%s\n' "${ending:-$log}"
	return "$failure"
}

clean_up() {
	status=$?
	trap 'exit 130' INT TERM
	step "Destroying the stack (about a minute)"
	quiet_pulumi destroy
	if [ "$status" -eq 0 ]; then
		step "What to fix first (more in $PWD/report.html)"
		show_gaps
	fi
	exit "$status"
}

# A table without rows is its heading and a rule.
has_rows() { [ "$(printf '%s\n' "$1" | wc -l)" -gt 2 ]; }

show_gaps() {
	if has_rows "$gaps"; then
		printf '%s\n\nWhat their failing chats ask:\n\n%s\n' "$gaps" "$questions"
	elif has_rows "$topics"; then
		echo "No topic fails more people than a typical topic and chance explain."
	else
		echo "There are no topics: they are off, or too few users ask about any one thing."
	fi
}

pulumi config set --plaintext rawDir -- "${1:-assets/sample}"

trap clean_up EXIT
trap 'exit 130' INT TERM

step "Deploying the stack and running the job (a few minutes, and several more the first time, while Go compiles)"
if ! quiet_pulumi up; then
	# Pulumi leaves out what the job quotes of the data, and the log goes with the stack.
	chatlake logs 2>/dev/null | sed -n '/^Refused: /,$p'
	exit 1
fi
step "What users ask about most, through Athena"
topics=$(chatlake query topics --limit 10)
printf '%s\n' "$topics"
step "Reading the gaps, and writing the report"
gaps=$(chatlake query gaps --limit 10)
questions=$(chatlake query gap-questions --limit 12)
chatlake report --out report.html
