AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/ui $(CORE_CFLAGS) \
    -DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
# Without errno and traps to preserve, the compiler may vectorise loops with sqrt, min and max. Results are unchanged.
VECTORISE = -ftree-vectorize -fvect-cost-model=dynamic -fno-math-errno -fno-trapping-math
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(VECTORISE) $(SANITIZERS)

noinst_LIBRARIES = libcore.a libkernels.a
libcore_a_SOURCES = \
    src/base/cell.c src/base/cell.h src/base/clock.c src/base/clock.h src/base/doubles.h src/base/each.h \
    src/base/error.c src/base/error.h src/base/parallel.c src/base/parallel.h src/base/paths.c src/base/paths.h \
    src/base/random.c src/base/random.h src/base/text.c src/base/text.h src/base/units.c src/base/units.h \
    src/stats/exceedance.c src/stats/exceedance.h src/stats/interval.c src/stats/interval.h src/stats/ordering.c \
    src/stats/ordering.h src/stats/pairing.c src/stats/pairing.h src/stats/ragged.c src/stats/ragged.h \
    src/stats/rule.c src/stats/rule.h src/stats/sequential.c src/stats/sequential.h src/stats/sort.c src/stats/sort.h \
    src/stats/summary.c src/stats/summary.h src/stats/total.c src/stats/total.h \
    src/plan/catalog.c src/plan/catalog.h src/plan/fit.c src/plan/items.c src/plan/items.h src/plan/method.c \
    src/plan/method.h src/plan/node.c src/plan/node.h src/plan/node_emit.c src/plan/node_parse.c src/plan/plan.c \
    src/plan/plan.h src/plan/resolve.c src/plan/resolve.h src/plan/scenario.c src/plan/scenario.h src/plan/schedule.c \
    src/plan/schedule.h src/plan/schema.c src/plan/schema.h src/plan/variants.c src/plan/variants.h \
    src/record/columns.c src/record/columns.h src/record/format.c src/record/format.h src/record/gaps.c \
    src/record/gaps.h src/record/inputs.c src/record/inputs.h src/record/merge.c src/record/notes.c \
    src/record/notes.h src/record/planned.c src/record/planned.h src/record/record.c src/record/record.h \
    src/record/record_rows.c src/record/record_rows.h src/record/rounds.c src/record/rounds.h src/record/rows.c \
    src/record/rows.h src/record/software.c src/record/software.h src/record/store.c src/record/store.h \
    src/record/study.c src/record/study.h \
    src/record/import/benchmarkdotnet.c src/record/import/criterion.c src/record/import/criterion.h \
    src/record/import/criterion_csv.c src/record/import/criterion_folder.c src/record/import/csv.c \
    src/record/import/csv_header.c src/record/import/csv_header.h src/record/import/csv_number.c \
    src/record/import/csv_number.h src/record/import/formats.h src/record/import/gbench.c src/record/import/gbench.h \
    src/record/import/gbench_csv.c src/record/import/gbench_json.c src/record/import/go.c src/record/import/go.h \
    src/record/import/go_config.c src/record/import/go_config.h src/record/import/go_json.c \
    src/record/import/go_log.c src/record/import/go_log.h src/record/import/hyperfine.c src/record/import/import.c \
    src/record/import/import.h src/record/import/jmh.c src/record/import/json.c src/record/import/json_text.c \
    src/record/import/json_text.h src/record/import/parameters.c src/record/import/pyperf.c \
    src/record/import/pytest.c src/record/import/tool_csv.c src/record/import/tool_csv.h \
    src/measure/available.c src/measure/available.h src/measure/block.c src/measure/block.h src/measure/burst.c \
    src/measure/burst.h src/measure/cgroup.c src/measure/cgroup.h src/measure/children.c src/measure/children.h \
    src/measure/conductor.c src/measure/conductor.h src/measure/cores.c src/measure/cores.h src/measure/descendants.c \
    src/measure/descendants.h src/measure/energy.c src/measure/energy.h src/measure/gate.c src/measure/gate.h \
    src/measure/grid.c src/measure/hangup.h src/measure/job.c src/measure/job.h src/measure/known_speed.c \
    src/measure/known_speed.h src/measure/launch.c src/measure/launch.h src/measure/link.c src/measure/link.h \
    src/measure/machine.c src/measure/machine.h src/measure/observe.c src/measure/observe.h src/measure/pairs.c \
    src/measure/peer.c src/measure/peer.h src/measure/prepare.c src/measure/presence.c src/measure/presence.h \
    src/measure/probe.c src/measure/probe.h src/measure/programs.c src/measure/programs.h src/measure/provenance.c \
    src/measure/provenance.h src/measure/record_clock.c src/measure/record_clock.h src/measure/reply.c \
    src/measure/reply.h src/measure/runner.c src/measure/runner.h src/measure/serve.c src/measure/serve.h \
    src/measure/shell.c src/measure/shell.h src/measure/srun.c src/measure/srun.h src/measure/steps.c \
    src/measure/steps.h src/measure/stream.c src/measure/stream.h src/measure/trial.c src/measure/warm_up.c \
    src/measure/warm_up.h src/measure/watched.c src/measure/watched.h src/measure/worker.c src/measure/worker.h \
    src/audit/advice.c src/audit/analysis.c src/audit/analysis.h src/audit/claim.c src/audit/claim.h \
    src/audit/comparison.c src/audit/comparison.h src/audit/comparison_report.c src/audit/comparison_report.h \
    src/audit/facts.c src/audit/facts.h src/audit/figures.h src/audit/figures_series.c src/audit/figures_study.c \
    src/audit/groups.c src/audit/groups.h src/audit/judge.c src/audit/judge.h src/audit/live.c src/audit/live.h \
    src/audit/metric.c src/audit/metric.h src/audit/query.c src/audit/query.h src/audit/remarks.c src/audit/remarks.h \
    src/audit/report.c src/audit/report.h src/audit/screens.c src/audit/screens.h src/audit/span.c src/audit/span.h \
    src/audit/table_coverage.c src/audit/table_groups.c src/audit/table_rates.c src/audit/table_screens.c \
    src/audit/table_spread.c src/audit/tables.c src/audit/tables.h src/audit/verdicts.c src/audit/verdicts.h \
    src/audit/wording.c src/audit/wording.h src/audit/worked.c src/audit/worked.h \
    src/report/csv.c src/report/document.c src/report/document.h src/report/figure.c src/report/figure.h \
    src/report/gnuplot.c src/report/gnuplot.h src/report/html.c src/report/json.c src/report/markdown.c \
    src/report/table.c src/report/table.h src/report/text.c

bin_PROGRAMS = noisefloor
noisefloor_SOURCES = \
    src/main.c \
    src/cli/audit.c src/cli/claim.c src/cli/commands.c src/cli/commands.h src/cli/compare.c src/cli/console.c \
    src/cli/dry_run.c src/cli/dry_run.h src/cli/list.c src/cli/measuring.c src/cli/measuring.h src/cli/options.c \
    src/cli/options.h src/cli/output.c src/cli/output.h src/cli/planning.c src/cli/planning.h src/cli/progress.c \
    src/cli/progress.h src/cli/reading.c src/cli/reading.h src/cli/run.c \
    ui/app.c ui/app.h ui/background.c ui/background.h ui/console.c ui/console.h ui/export.c ui/follow.c ui/follow.h \
    ui/keys.c ui/keys.h ui/layout.h ui/task.c ui/task.h ui/terminal.c ui/terminal.h ui/theme.c ui/theme.h \
    ui/views/choices.c ui/views/choices.h ui/views/claim.c ui/views/compare.c ui/views/compare_form.c \
    ui/views/compare_form.h ui/views/estimate.c ui/views/estimate.h ui/views/explore.c ui/views/live.c \
    ui/views/matrix.c ui/views/matrix_rows.c ui/views/matrix_rows.h ui/views/records.c ui/views/setup.c \
    ui/views/status.c ui/views/status.h \
    ui/widgets/bars.c ui/widgets/chart.c ui/widgets/chart.h ui/widgets/dialog.c ui/widgets/dialog.h ui/widgets/draw.c \
    ui/widgets/draw.h ui/widgets/names.c ui/widgets/names.h ui/widgets/zones.c ui/widgets/zones.h
noisefloor_LDADD = libcore.a $(CORE_LIBS) $(CURSES_LIBS)

libkernels_a_SOURCES = \
    kernels/empty.c kernels/infer.c kernels/kernel.c kernels/kernel.h kernels/matmul.c kernels/matmul.h \
    kernels/network.c kernels/network.h kernels/stream.c kernels/train.c kernels/train.h
AM_CPPFLAGS += $(BLAS_CFLAGS) $(filter -I%,$(CURSES_CFLAGS))

pkglibexec_PROGRAMS = noisefloor-native noisefloor-command
noisefloor_native_SOURCES = kernels/native_worker.c kernels/protocol.c kernels/protocol.h
noisefloor_native_LDADD = libkernels.a $(BLAS_LIBS) -lm
# Never sanitized: its own memory is the floor of every command's peak, and ASan cannot follow vfork.
noisefloor_command_SOURCES = \
    kernels/command_worker.c kernels/leftovers.c kernels/leftovers.h kernels/protocol.c kernels/protocol.h
noisefloor_command_CFLAGS = -std=gnu11 $(WARNINGS)
noisefloor_command_LDFLAGS = -Wl,-z,now

PYTHON_WORKER = \
    kernels/python/worker.py \
    kernels/python/children/noisefloor_model.py \
    kernels/python/noisefloor_worker/__init__.py kernels/python/noisefloor_worker/background.py \
    kernels/python/noisefloor_worker/clocks.py kernels/python/noisefloor_worker/covariates.py \
    kernels/python/noisefloor_worker/descendants.py kernels/python/noisefloor_worker/digest.py \
    kernels/python/noisefloor_worker/event_loop.py kernels/python/noisefloor_worker/frameworks.py \
    kernels/python/noisefloor_worker/gpu.py kernels/python/noisefloor_worker/observer.py \
    kernels/python/noisefloor_worker/pending.py kernels/python/noisefloor_worker/protocol.py \
    kernels/python/noisefloor_worker/summary.py kernels/python/noisefloor_worker/timing.py \
    kernels/python/noisefloor_worker/workload.py \
    kernels/python/noisefloor_worker/scenarios/__init__.py \
    kernels/python/noisefloor_worker/scenarios/keras_network.py \
    kernels/python/noisefloor_worker/scenarios/numpy_matmul.py \
    kernels/python/noisefloor_worker/scenarios/numpy_stream.py \
    kernels/python/noisefloor_worker/scenarios/pytorch_mlp_infer.py \
    kernels/python/noisefloor_worker/scenarios/tensorflow_mlp_infer.py \
    kernels/python/noisefloor_worker/scenarios/tensorflow_mlp_train.py
CONF = \
    conf/method.yaml \
    conf/conditions/controlled.yaml conf/conditions/paired.yaml conf/conditions/reference.yaml \
    conf/conditions/steady.yaml \
    conf/contexts/busy.yaml conf/contexts/local.yaml conf/contexts/pinned.yaml \
    conf/example/attempts.csv conf/example/blocks.csv conf/example/events.csv conf/example/manifest.yaml \
    conf/examples/model.py conf/examples/slurm.yaml conf/examples/ssh.yaml \
    conf/presets/full.yaml conf/presets/gate-study.yaml conf/presets/paper-short.yaml conf/presets/paper.yaml \
    conf/presets/quick.yaml \
    conf/scenarios/matmul-1000.yaml conf/scenarios/matmul-250.yaml conf/scenarios/matmul-500.yaml \
    conf/scenarios/mlp-infer-1.yaml conf/scenarios/mlp-infer-32.yaml conf/scenarios/mlp-train-16.yaml \
    conf/scenarios/numpy-matmul-1000.yaml conf/scenarios/numpy-matmul-250.yaml conf/scenarios/numpy-matmul-500.yaml \
    conf/scenarios/numpy-stream-100mb.yaml conf/scenarios/numpy-stream-10mb.yaml conf/scenarios/stream-100mb.yaml \
    conf/scenarios/stream-10mb.yaml conf/scenarios/tf-infer-32.yaml conf/scenarios/tf-train-16.yaml \
    conf/scenarios/torch-infer-32.yaml

dist_man_MANS = \
    man/noisefloor-inputs.5 man/noisefloor-internals.7 man/noisefloor-method.7 man/noisefloor-performance.7 \
    man/noisefloor-presets.5 man/noisefloor-record.5 man/noisefloor-worker.5 man/noisefloor.1
completiondir = $(datadir)/bash-completion/completions
EXTRA_DIST = bootstrap conf/completion.bash $(PYTHON_WORKER) $(CONF)

# The built program finds its workers and conf/ beside it, laid out as they are when installed.
all-local:
	@$(MKDIR_P) libexec/$(PACKAGE) share
	@for worker in $(pkglibexec_PROGRAMS); do ln -sfn ../../$$worker libexec/$(PACKAGE)/$$worker; done
	@ln -sfn '$(abs_srcdir)/kernels/python' libexec/$(PACKAGE)/python
	@ln -sfn '$(abs_srcdir)/conf' share/$(PACKAGE)

clean-local:
	rm -rf libexec share

install-data-local:
	@for file in $(CONF:conf/%=%); do \
	    $(INSTALL) -D -m 644 "$(srcdir)/conf/$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit; done
	@for file in $(PYTHON_WORKER:kernels/%=%); do \
	    $(INSTALL) -D -m 644 "$(srcdir)/kernels/$$file" "$(DESTDIR)$(pkglibexecdir)/$$file" || exit; done
	$(INSTALL) -D -m 644 "$(srcdir)/conf/completion.bash" "$(DESTDIR)$(completiondir)/noisefloor"

uninstall-local:
	@for file in $(CONF:conf/%=%); do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done
	@for file in $(PYTHON_WORKER:kernels/%=%); do rm -f "$(DESTDIR)$(pkglibexecdir)/$$file"; done
	rm -f "$(DESTDIR)$(completiondir)/noisefloor"

# Tests. PYTEST_FLAGS and BENCH narrow them: make check PYTEST_FLAGS='-k energy', make bench BENCH='audit console'.
EXTRA_DIST += \
    tests/conftest.py tests/harness.py tests/pytest.ini tests/servers.py tests/stepping_clock.py tests/terminal.py \
    tests/bench/bench.py tests/bench/bench_audit.py tests/bench/bench_compare.py tests/bench/bench_console.py \
    tests/bench/bench_harness.py tests/bench/bench_python.py tests/bench/common.py tests/bench/estimate.py \
    tests/cli/test_audit.py tests/cli/test_claim.py tests/cli/test_commands.py tests/cli/test_compare.py \
    tests/cli/test_energy.py tests/cli/test_import.py tests/cli/test_lost_samples.py tests/cli/test_machines.py \
    tests/cli/test_manual.py tests/cli/test_markdown.py tests/cli/test_presets.py tests/cli/test_python.py \
    tests/cli/test_python_worker.py tests/cli/test_records.py tests/cli/test_remote.py tests/cli/test_run.py \
    tests/cli/test_software.py tests/cli/test_verdicts.py tests/cli/test_what_is_timed.py \
    tests/fixtures/README tests/fixtures/archives.csv tests/fixtures/awkward.csv tests/fixtures/coarse-clock.csv \
    tests/fixtures/order-effect.csv tests/fixtures/quiet-machine.csv tests/fixtures/trace-bursty.csv \
    tests/fixtures/two-variants.csv \
    tests/fixtures/format-1/attempts.csv tests/fixtures/format-1/blocks.csv tests/fixtures/format-1/events.csv \
    tests/fixtures/format-1/manifest.yaml \
    tests/fixtures/format-1-fixed/attempts.csv tests/fixtures/format-1-fixed/blocks.csv \
    tests/fixtures/format-1-fixed/events.csv tests/fixtures/format-1-fixed/manifest.yaml \
    tests/fixtures/format-1-sequential/attempts.csv tests/fixtures/format-1-sequential/blocks.csv \
    tests/fixtures/format-1-sequential/events.csv tests/fixtures/format-1-sequential/manifest.yaml \
    tests/fixtures/format-1-stopped-comparison/attempts.csv tests/fixtures/format-1-stopped-comparison/blocks.csv \
    tests/fixtures/format-1-stopped-comparison/events.csv tests/fixtures/format-1-stopped-comparison/manifest.yaml \
    tests/fixtures/format-1-stopped-run/attempts.csv tests/fixtures/format-1-stopped-run/blocks.csv \
    tests/fixtures/format-1-stopped-run/events.csv tests/fixtures/format-1-stopped-run/manifest.yaml \
    tests/fixtures/oracle/archives-tar-zip.json tests/fixtures/oracle/awkward-claims.csv \
    tests/fixtures/oracle/awkward-dispersion.csv tests/fixtures/oracle/awkward-exceedance.csv \
    tests/fixtures/oracle/awkward-ordering.csv tests/fixtures/oracle/order-effect-a-b.json \
    tests/fixtures/oracle/order-effect-a-c.json tests/fixtures/oracle/quiet-machine-claims.csv \
    tests/fixtures/oracle/quiet-machine-dispersion.csv tests/fixtures/oracle/quiet-machine-exceedance.csv \
    tests/fixtures/oracle/quiet-machine-ordering.csv \
    tests/fixtures/peers/benchmarkdotnet.json tests/fixtures/peers/criterion.csv tests/fixtures/peers/criterion.json \
    tests/fixtures/peers/gbench.csv tests/fixtures/peers/gbench.json tests/fixtures/peers/go.json \
    tests/fixtures/peers/go.txt tests/fixtures/peers/hyperfine-1.json tests/fixtures/peers/hyperfine-2.json \
    tests/fixtures/peers/jmh.json tests/fixtures/peers/pyperf.json tests/fixtures/peers/pytest.json \
    tests/fuzz/fuzz.c tests/fuzz/run \
    tests/screens/test_background.py tests/screens/test_console.py \
    tests/stress/test_installed.py tests/stress/test_stress.py
AM_CPPFLAGS += $(filter -I%,$(CHECK_CFLAGS)) -DFIXTURES='"$(srcdir)/tests/fixtures"'
TEST_ENVIRONMENT = NOISEFLOOR='$(abs_builddir)/noisefloor' PYTHONDONTWRITEBYTECODE=1 G_SLICE=always-malloc
PYTEST = $(TEST_ENVIRONMENT) $(PYTHON) -m pytest -q -rs -p no:cacheprovider $(PYTEST_FLAGS)

if HAVE_CHECK
check_PROGRAMS = unit-tests
endif
unit_tests_SOURCES = \
    tests/unit/main.c tests/unit/suites.h tests/unit/test_energy.c tests/unit/test_exceedance.c \
    tests/unit/test_gate.c tests/unit/test_import.c tests/unit/test_kernels.c tests/unit/test_layout.c \
    tests/unit/test_paired.c tests/unit/test_plan.c tests/unit/test_reply.c tests/unit/test_summary.c \
    tests/unit/test_text.c
unit_tests_LDADD = libcore.a libkernels.a $(BLAS_LIBS) $(CORE_LIBS) $(CHECK_LIBS)

check-local: $(check_PROGRAMS)
	@test -n '$(check_PROGRAMS)' || { echo 'The unit tests need Check; run ./bootstrap check.' >&2; exit 1; }
	$(TEST_ENVIRONMENT) OPENBLAS_NUM_THREADS=1 ./unit-tests
	$(PYTEST) $(srcdir)/tests/cli $(srcdir)/tests/screens

stress: all
	$(PYTEST) $(srcdir)/tests/stress

EXTRA_PROGRAMS = bench-load bench-bare
bench_load_SOURCES = tests/bench/load.c tests/bench/timing.h
bench_load_LDADD = -lm
bench_bare_SOURCES = tests/bench/bare.c
bench_bare_LDADD = libkernels.a $(BLAS_LIBS) -lm

bench: all $(EXTRA_PROGRAMS)
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(TEST_ENVIRONMENT) $(PYTHON) $(srcdir)/tests/bench/bench.py $(BENCH)

FUZZ = import yaml record reply
FUZZ_SECONDS = 600
fuzzer: tests/fuzz/fuzz.c $(libcore_a_SOURCES)
	$(AM_V_CCLD)clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(DEFS) $(AM_CPPFLAGS) \
	    -o $@ $(filter %.c,$^) $(CORE_LIBS)

fuzz: all fuzzer
	$(srcdir)/tests/fuzz/run $(srcdir) $(FUZZ_SECONDS) $(FUZZ)

print-flags:
	@printf '%s\n' $(DEFS) $(AM_CPPFLAGS) -std=gnu11

CLEANFILES = $(EXTRA_PROGRAMS) fuzzer
.PHONY: stress bench fuzz print-flags
