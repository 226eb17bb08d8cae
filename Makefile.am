AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/ui $(CORE_CFLAGS) \
    -DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
# Without errno and traps to preserve, the compiler may vectorise loops with sqrt, min and max. Results are unchanged.
VECTORISE = -ftree-vectorize -fvect-cost-model=dynamic -fno-math-errno -fno-trapping-math
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(VECTORISE) $(SANITIZERS)

noinst_LIBRARIES = libcore.a libkernels.a
libcore_a_SOURCES = \
    src/base/cell.c src/base/cell.h src/base/children.c src/base/children.h src/base/clock.c src/base/clock.h \
    src/base/doubles.h src/base/each.h src/base/error.c src/base/error.h src/base/git.c src/base/git.h \
    src/base/hangup.h src/base/node.c src/base/node.h src/base/node_emit.c src/base/node_parse.c src/base/parallel.c \
    src/base/parallel.h src/base/paths.c src/base/paths.h src/base/random.c src/base/random.h src/base/rows.c \
    src/base/rows.h src/base/schema.c src/base/schema.h src/base/text.c src/base/text.h src/base/units.c \
    src/base/units.h src/stats/exceedance.c src/stats/exceedance.h src/stats/interval.c src/stats/interval.h \
    src/stats/ordering.c src/stats/ordering.h src/stats/pairing.c src/stats/pairing.h src/stats/ragged.c \
    src/stats/ragged.h src/stats/rule.c src/stats/rule.h src/stats/sequential.c src/stats/sequential.h \
    src/stats/significance.c src/stats/significance.h src/stats/sort.c src/stats/sort.h src/stats/spread.c \
    src/stats/spread.h src/stats/steps.c src/stats/steps.h src/stats/summary.c src/stats/summary.h src/stats/total.c \
    src/stats/total.h src/model/check.c src/model/check.h src/model/columns.c src/model/columns.h \
    src/model/counterparts.c src/model/counterparts.h src/model/facts.c src/model/facts.h src/model/items.c \
    src/model/items.h src/model/merge.c src/model/merge.h src/model/metric.c src/model/metric.h src/model/plan.c \
    src/model/plan.h src/model/schedule.c src/model/schedule.h src/model/software.c src/model/software.h \
    src/model/study.c src/model/study.h src/model/workload.c src/model/workload.h src/plan/catalog.c \
    src/plan/catalog.h src/plan/fit.c src/plan/fit.h src/plan/method.c src/plan/method.h src/plan/option.h \
    src/plan/parameters.c src/plan/parameters.h src/plan/preset.c src/plan/preset.h src/plan/request.c \
    src/plan/request.h src/plan/request_options.c src/plan/request_plan.c src/plan/resolve.c src/plan/resolve.h \
    src/plan/suites.c src/plan/suites.h src/plan/sweep.c src/plan/sweep.h src/plan/variants.c src/plan/variants.h \
    src/record/bisection_file.c src/record/bisection_file.h src/record/blocks.c src/record/blocks.h \
    src/record/events.c src/record/events.h src/record/format.c src/record/format.h src/record/format_1.c \
    src/record/format_1.h src/record/gaps.c src/record/gaps.h src/record/layout.c src/record/layout.h \
    src/record/manifest.c src/record/manifest.h src/record/notes.c src/record/notes.h src/record/planned.c \
    src/record/planned.h src/record/reader.c src/record/reader.h src/record/record.c src/record/record.h \
    src/record/store.c src/record/store.h src/record/writer.c src/record/writer.h src/import/benchmarkdotnet.c \
    src/import/criterion.c src/import/criterion.h src/import/criterion_csv.c src/import/criterion_folder.c \
    src/import/csv.c src/import/csv_header.c src/import/csv_header.h src/import/csv_number.c src/import/csv_number.h \
    src/import/folders.c src/import/formats.h src/import/gbench.c src/import/gbench.h src/import/gbench_csv.c \
    src/import/gbench_json.c src/import/go.c src/import/go.h src/import/go_config.c src/import/go_config.h \
    src/import/go_json.c src/import/go_log.c src/import/go_log.h src/import/histories.c src/import/histories.h \
    src/import/hyperfine.c src/import/import.c src/import/import.h src/import/inputs.c src/import/inputs.h \
    src/import/jmh.c src/import/json.c src/import/json_tree.c src/import/json_tree.h src/import/named_dates.c src/import/named_dates.h \
    src/import/parameters.c \
    src/import/pyperf.c src/import/pytest.c src/import/summary_csv.c src/import/tool_csv.c src/import/tool_csv.h \
    src/probe/busy.c src/probe/busy.h src/probe/cgroup.c src/probe/cgroup.h src/probe/cores.c src/probe/cores.h \
    src/probe/descendants.c src/probe/descendants.h src/probe/energy.c src/probe/energy.h src/probe/machine.c \
    src/probe/machine.h src/probe/presence.c src/probe/presence.h src/probe/probe.c src/probe/probe.h \
    src/runner/available.c src/runner/available.h src/runner/block.c src/runner/block.h src/runner/burst.c \
    src/runner/burst.h src/runner/connection.c src/runner/connection.h src/runner/duet.c src/runner/duet.h \
    src/runner/gate.c src/runner/gate.h src/runner/grid.c src/runner/grid.h src/runner/group.c src/runner/group.h \
    src/runner/harness.c src/runner/harness.h src/runner/idle_command.c src/runner/idle_command.h \
    src/runner/known_speed.c src/runner/known_speed.h src/runner/launch.c src/runner/launch.h src/runner/listing.c \
    src/runner/listing.h src/runner/namesakes.c src/runner/namesakes.h src/runner/observe.c src/runner/observe.h \
    src/runner/own_code.c src/runner/own_code.h src/runner/placement.c src/runner/placement.h src/runner/preloader.c \
    src/runner/preloader.h src/runner/programs.c src/runner/programs.h src/runner/provenance.c src/runner/provenance.h \
    src/runner/reply.c src/runner/reply.h src/runner/reported.c src/runner/reported.h src/runner/rounds.c \
    src/runner/rounds.h src/runner/runner.c src/runner/runner.h src/runner/serve.c src/runner/serve.h \
    src/runner/shell.c src/runner/shell.h src/runner/side.h src/runner/sides.c src/runner/sides.h src/runner/steps.c \
    src/runner/steps.h src/runner/stream.c src/runner/stream.h src/runner/trial.c src/runner/trial.h \
    src/runner/warm_up.c src/runner/warm_up.h src/runner/watched.c src/runner/watched.h src/runner/worker.c \
    src/runner/worker.h src/runner/worker_output.c src/runner/worker_output.h src/runner/worker_state.h \
    src/runner/worker_step.c src/runner/worker_step.h src/runner/written.c src/runner/written.h src/conduct/begin.c \
    src/conduct/begin.h src/conduct/bisect.c src/conduct/bisect.h src/conduct/bisect_job.h src/conduct/bisect_step.c \
    src/conduct/bisect_step.h src/conduct/builds.c src/conduct/builds.h src/conduct/client.c src/conduct/client.h \
    src/conduct/conductor.c src/conduct/conductor.h src/conduct/findings.c src/conduct/findings.h src/conduct/job.c \
    src/conduct/job.h src/conduct/lineage.c src/conduct/lineage.h src/conduct/record_clock.c \
    src/conduct/record_clock.h src/conduct/repository.c src/conduct/repository.h src/conduct/revisions.c \
    src/conduct/revisions.h src/conduct/sides_check.c src/conduct/sides_check.h src/conduct/srun.c src/conduct/srun.h \
    src/conduct/survey.c src/conduct/survey.h src/audit/analysis.c src/audit/analysis.h src/audit/block_step.c \
    src/audit/block_step.h src/audit/dependence.c src/audit/dependence.h src/audit/groups.c src/audit/groups.h \
    src/audit/pairs.c src/audit/pairs.h src/audit/query.c src/audit/query.h src/audit/remedies.c src/audit/remedies.h \
    src/audit/sources.c src/audit/sources.h src/audit/span.c src/audit/span.h src/audit/why.c src/audit/why.h \
    src/audit/windows.c src/audit/windows.h src/compare/bisection.c src/compare/bisection.h src/compare/comparison.c \
    src/compare/comparison.h src/compare/counts.c src/compare/counts.h src/compare/design.c src/compare/design.h \
    src/compare/diff.c src/compare/diff.h src/compare/diff_judge.c src/compare/doubts.c src/compare/doubts.h \
    src/compare/duet.c src/compare/duet.h src/compare/fixed.c src/compare/history.c src/compare/history.h \
    src/compare/judging.c src/compare/judging.h src/compare/labels.c src/compare/labels.h src/compare/pair.h \
    src/compare/placing.c src/compare/placing.h src/compare/ranking.c src/compare/ranking.h src/compare/rounds.c \
    src/compare/rounds.h src/compare/saved.c src/compare/saved.h src/compare/sequential.c src/compare/tally.c \
    src/compare/tally.h src/compare/timeline.c src/compare/timeline.h src/compare/variant.c src/compare/variant.h \
    src/present/advice.c src/present/bisection_report.c src/present/bisection_report.h src/present/claim.c \
    src/present/claim.h src/present/claim_compared.c src/present/comparison_figures.c src/present/comparison_figures.h \
    src/present/comparison_report.c src/present/comparison_report.h src/present/comparison_tables.c \
    src/present/comparison_tables.h src/present/cure.c src/present/cure.h src/present/diff_report.c \
    src/present/diff_report.h src/present/figures.h src/present/figures_series.c src/present/figures_study.c \
    src/present/headline.c src/present/history_report.c src/present/history_report.h src/present/live.c \
    src/present/live.h src/present/overview.c src/present/overview.h src/present/remarks.c src/present/remarks.h \
    src/present/report.c src/present/report.h src/present/risks.c src/present/risks.h src/present/saved_words.c \
    src/present/saved_words.h src/present/table_coverage.c src/present/table_dependence.c src/present/table_groups.c \
    src/present/table_rates.c src/present/table_spread.c src/present/tables.c src/present/tables.h \
    src/present/verdicts.c src/present/verdicts.h src/present/why_report.c src/present/why_report.h \
    src/present/why_words.c src/present/why_words.h src/present/wording.c src/present/wording.h src/present/worked.c \
    src/present/worked.h src/report/csv.c src/report/document.c src/report/document.h src/report/figure.c \
    src/report/figure.h src/report/glyphs.c src/report/glyphs.h src/report/gnuplot.c src/report/gnuplot.h \
    src/report/html.c src/report/json.c src/report/markdown.c src/report/table.c src/report/table.h src/report/text.c

bin_PROGRAMS = noisefloor
noisefloor_SOURCES = \
    src/main.c \
    src/cli/audit.c src/cli/audit.h src/cli/bisect.c src/cli/claim.c src/cli/commands.c src/cli/commands.h \
    src/cli/compare.c src/cli/console.c src/cli/diff.c src/cli/dry_run.c src/cli/dry_run.h src/cli/history.c \
    src/cli/explanation.c src/cli/explanation.h src/cli/mistakes.c src/cli/mistakes.h \
    src/cli/help.c src/cli/help.h \
    src/cli/hyperfine.c src/cli/hyperfine.h src/cli/list.c src/cli/measuring.c src/cli/measuring.h src/cli/options.c \
    src/cli/options.h src/cli/output.c src/cli/output.h src/cli/progress.c src/cli/progress.h src/cli/reading.c \
    src/cli/reading.h src/cli/run.c src/cli/why.c \
    ui/app.c ui/app.h ui/background.c ui/background.h ui/console.c ui/console.h ui/export.c ui/follow.c ui/follow.h \
    ui/keys.c ui/keys.h ui/layout.h ui/task.c ui/task.h ui/terminal.c ui/terminal.h ui/theme.c ui/theme.h \
    ui/views/bisection.c ui/views/bisection.h \
    ui/views/changes.c ui/views/changes.h ui/views/choices.c ui/views/choices.h ui/views/claim.c ui/views/compare.c \
    ui/views/compare_fields.c ui/views/compare_fields.h ui/views/compare_form.c ui/views/compare_form.h \
    ui/views/compare_picture.c ui/views/compare_picture.h ui/views/estimate.c ui/views/estimate.h ui/views/explore.c \
    ui/views/live.c ui/views/matrix.c ui/views/matrix_rows.c ui/views/matrix_rows.h ui/views/records.c \
    ui/views/setup.c ui/views/status.c ui/views/status.h ui/views/why.c \
    ui/widgets/bars.c ui/widgets/chart.c ui/widgets/chart.h ui/widgets/dialog.c ui/widgets/dialog.h ui/widgets/draw.c \
    ui/widgets/draw.h ui/widgets/names.c ui/widgets/names.h ui/widgets/rows.c ui/widgets/rows.h ui/widgets/zones.c \
    ui/widgets/zones.h
noisefloor_LDADD = libcore.a $(CORE_LIBS) $(CURSES_LIBS)

libkernels_a_SOURCES = \
    kernels/empty.c kernels/infer.c kernels/kernel.c kernels/kernel.h kernels/matmul.c kernels/matmul.h \
    kernels/network.c kernels/network.h kernels/stream.c kernels/train.c kernels/train.h
AM_CPPFLAGS += $(BLAS_CFLAGS) $(filter -I%,$(CURSES_CFLAGS))

include_HEADERS = kernels/noisefloor.h
pkglibexec_PROGRAMS = noisefloor-native noisefloor-command
noisefloor_native_SOURCES = kernels/native_worker.c
noisefloor_native_LDADD = libkernels.a $(BLAS_LIBS) -lm
# Never sanitized: its own memory is the floor of every command's peak, and ASan cannot follow vfork.
noisefloor_command_SOURCES = kernels/command_worker.c kernels/leftovers.c kernels/leftovers.h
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
    kernels/python/noisefloor_worker/pending.py kernels/python/noisefloor_worker/preload.py \
    kernels/python/noisefloor_worker/protocol.py kernels/python/noisefloor_worker/summary.py \
    kernels/python/noisefloor_worker/timing.py kernels/python/noisefloor_worker/workload.py \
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
    conf/conditions/steady.yaml conf/conditions/ungated.yaml \
    conf/contexts/busy.yaml conf/contexts/local.yaml conf/contexts/pinned.yaml \
    conf/example/attempts.csv conf/example/blocks.csv conf/example/events.csv conf/example/manifest.yaml \
    conf/example-pairs/attempts.csv conf/example-pairs/blocks.csv conf/example-pairs/events.csv \
    conf/example-pairs/manifest.yaml \
    conf/examples/model.py conf/examples/slurm.yaml conf/examples/ssh.yaml \
    conf/presets/full.yaml conf/presets/gate-study.yaml conf/presets/paper-short.yaml conf/presets/paper.yaml \
    conf/presets/quick.yaml conf/presets/why.yaml \
    conf/scenarios/matmul-1000.yaml conf/scenarios/matmul-250.yaml conf/scenarios/matmul-500.yaml \
    conf/scenarios/mlp-infer-1.yaml conf/scenarios/mlp-infer-32.yaml conf/scenarios/mlp-train-16.yaml \
    conf/scenarios/numpy-matmul-1000.yaml conf/scenarios/numpy-matmul-250.yaml conf/scenarios/numpy-matmul-500.yaml \
    conf/scenarios/numpy-stream-100mb.yaml conf/scenarios/numpy-stream-10mb.yaml conf/scenarios/stream-100mb.yaml \
    conf/scenarios/stream-10mb.yaml conf/scenarios/tf-infer-32.yaml conf/scenarios/tf-train-16.yaml \
    conf/scenarios/torch-infer-32.yaml

dist_man_MANS = \
    man/noisefloor.1 man/noisefloor-audit.1 man/noisefloor-bisect.1 man/noisefloor-claim.1 man/noisefloor-compare.1 \
    man/noisefloor-diff.1 man/noisefloor-history.1 man/noisefloor-list.1 man/noisefloor-run.1 man/noisefloor-view.1 \
    man/noisefloor-why.1 man/noisefloor-inputs.5 man/noisefloor-presets.5 man/noisefloor-record.5 \
    man/noisefloor-worker.5 man/noisefloor-internals.7 man/noisefloor-method.7 man/noisefloor-performance.7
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
    tests/conftest.py tests/harness.py tests/planted.py tests/pytest.ini tests/repositories.py tests/servers.py \
    tests/stepping_clock.py tests/terminal.py \
    tests/bench/bench.py tests/bench/bench_audit.py tests/bench/bench_bisect.py tests/bench/bench_compare.py \
    tests/bench/bench_console.py tests/bench/bench_everyday.py tests/bench/bench_harness.py \
    tests/bench/bench_python.py tests/bench/bench_saved.py tests/bench/bench_scaling.py tests/bench/bench_suites.py \
    tests/bench/bench_why.py tests/bench/common.py tests/bench/estimate.py \
    tests/cli/test_audit.py tests/cli/test_bisect.py tests/cli/test_claim.py tests/cli/test_commands.py \
    tests/cli/test_compare.py tests/cli/test_diff.py tests/cli/test_duet.py tests/cli/test_energy.py \
    tests/cli/test_everyday.py tests/cli/test_history.py tests/cli/test_import.py tests/cli/test_lost_samples.py \
    tests/cli/test_machines.py tests/cli/test_manual.py tests/cli/test_markdown.py tests/cli/test_presets.py \
    tests/cli/test_python.py tests/cli/test_python_worker.py tests/cli/test_record_format.py \
    tests/cli/test_records.py tests/cli/test_remote.py tests/cli/test_revisions.py tests/cli/test_run.py \
    tests/cli/test_software.py tests/cli/test_suites.py tests/cli/test_sweeps.py tests/cli/test_verdicts.py \
    tests/cli/test_what_is_timed.py tests/cli/test_why.py \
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
    tests/fixtures/format-2/attempts.csv tests/fixtures/format-2/blocks.csv tests/fixtures/format-2/events.csv \
    tests/fixtures/format-2/manifest.yaml \
    tests/fixtures/format-2-fixed/attempts.csv tests/fixtures/format-2-fixed/blocks.csv \
    tests/fixtures/format-2-fixed/events.csv tests/fixtures/format-2-fixed/manifest.yaml \
    tests/fixtures/format-2-sequential/attempts.csv tests/fixtures/format-2-sequential/blocks.csv \
    tests/fixtures/format-2-sequential/events.csv tests/fixtures/format-2-sequential/manifest.yaml \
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
    tests/stress/test_installed.py tests/stress/test_kills.py tests/stress/test_stress.py
AM_CPPFLAGS += $(filter -I%,$(CHECK_CFLAGS)) -DFIXTURES='"$(srcdir)/tests/fixtures"'
TEST_ENVIRONMENT = NOISEFLOOR='$(abs_builddir)/noisefloor' PYTHONDONTWRITEBYTECODE=1 G_SLICE=always-malloc
PYTEST = $(TEST_ENVIRONMENT) $(PYTHON) -m pytest -q -rs -p no:cacheprovider $(PYTEST_FLAGS)

if HAVE_CHECK
check_PROGRAMS = unit-tests
endif
unit_tests_SOURCES = \
    tests/unit/main.c tests/unit/suites.h tests/unit/test_apart.c tests/unit/test_energy.c \
    tests/unit/test_exceedance.c tests/unit/test_gate.c tests/unit/test_import.c tests/unit/test_kernels.c \
    tests/unit/test_layout.c tests/unit/test_paired.c tests/unit/test_plan.c tests/unit/test_reply.c \
    tests/unit/test_spread.c tests/unit/test_summary.c tests/unit/test_text.c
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

FUZZ = import saved yaml record findings reply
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
