#include "plan/request.h"

#define AT(member) .offset = offsetof(Request, member)

// clang-format off
const Option request_options[] = {
    {"preset", "NAME|FILE", MEASURES, TO_TEXT, AT(preset), .help = "the preset to start from"},
    {"context", "A,B", MEASURES | FOR_WHY, TO_LIST, AT(contexts), .help = "where to measure"},
    {"condition", "A,B", MEASURES, TO_LIST, AT(conditions), .help = "the gate, warm-up and pauses to measure under"},
    {"scenario", "A,B", MEASURES, TO_NAMED, .help = "what to measure"},
    {"python", "FILE", MEASURES | FOR_WHY, TO_PYTHON, .help = "measure a Python file's run() function, or each bench_*()"},
    {"threads", "1,2", MEASURES | FOR_WHY, TO_LIST, AT(threads), .help = "thread counts"},
    {"parameter-list", "NAME A,B", MEASURES, TO_SWEEP, .help = "measure once for each value, which stands for {NAME}", .letter = 'L', .more_words = 1},
    {"parameter-scan", "NAME MIN MAX", MEASURES, TO_SWEEP, .help = "the same, for each number from MIN to MAX", .letter = 'P', .more_words = 2},
    {"parameter-step-size", "STEP", MEASURES, TO_SWEEP, .help = "the step between those numbers (1)", .letter = 'D'},
    {"runs", "N", MEASURES, TO_PLAN, .help = "run each exactly N times", .letter = 'r'},
    {"filter", "REGEX", MEASURES, TO_PLAN, .help = "keep only a suite's benchmarks that match"},
    {"executions", "N", FOR_RUN, TO_PLAN, .help = "repeats of the whole grid"},
    {"sessions", "N", FOR_RUN, TO_PLAN, .help = "blocks of each scenario in an execution"},
    {"observations", "N", MEASURES, TO_PLAN, .help = "accepted observations in a block"},
    {"warmup", "N", MEASURES, TO_PLAN, .help = "how many first runs to leave out", .letter = 'w'},
    {"seed", "N", MEASURES | FOR_WHY, TO_PLAN, .help = "the seed of inputs and of the order of running"},
    {"spread", "DURATION", FOR_RUN, TO_PLAN, .help = "space the executions out over this time, such as 2h"},
    {"energy", NULL, MEASURES, TO_PLAN, .help = "meter energy through RAPL", .key = "energy.measure"},
    {"idle", "SECONDS", MEASURES, TO_PLAN, .help = "how long to measure idle power before each block", .key = "energy.idle"},
    {"fixed", NULL, FOR_COMPARE, TO_PLAN, .help = "use the fixed design of 24 rounds, not the sequential one", .key = "compare.design", .value = "fixed"},
    {"duet", NULL, FOR_COMPARE, TO_PLAN, .help = "run both at once on one CPU, which cancels noise", .key = "compare.duet"},
    {"metric", "NAME", FOR_COMPARE, TO_PLAN, .help = "what to compare: wall, cpu, memory, throughput, bandwidth, gflops or energy", .key = "compare.metric"},
    {"margin", "PERCENT", FOR_COMPARE, TO_MARGIN, .help = "the least difference that matters (1%)"},
    {"precision", "PERCENT", FOR_COMPARE, TO_PLAN, .help = "go on until the interval is this near its estimate", .key = "compare.precision"},
    {"max-time", "DURATION", FOR_COMPARE, TO_PLAN, .help = "the longest that it may measure", .key = "compare.max_time"},
    {"max-time", "DURATION", FOR_WHY, TO_PLAN, .help = "how long to measure (30s)", .key = "time_limit"},
    {"require", "CLAIM", FOR_COMPARE, TO_PLAN, .help = "faster, not-slower or equivalent: sets the status", .key = "compare.require"},
    {"rule", "RULE", FOR_COMPARE, TO_PLAN, .help = "how a process's calls become one time, such as mean-10", .key = "compare.rule"},
    {"watch", "FILE", FOR_COMPARE, TO_PLAN, .help = "a file whose hash must not change", .key = "compare.inputs"},
    {"same-output", NULL, FOR_COMPARE, TO_PLAN, .help = "fail if the variants' outputs differ", .key = "compare.same_output"},
    {"name", "NAME", MEASURES, TO_SCENARIOS, .help = "a name, once for each command", .letter = 'n'},
    {"rev", "REVISION", FOR_COMPARE, TO_SCENARIOS, .help = "a git revision, to compare with the working tree", .key = "revision"},
    {"dir", "FOLDER", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "where to run: once for all, or once for each"},
    {"interpreter", "PYTHON", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the Python to use"},
    {"env", "NAME=VALUE", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "set a variable; B:NAME=VALUE is for the second alone"},
    {"build", "COMMAND", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "run once, untimed, before anything is measured"},
    {"setup", "COMMAND", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "run, untimed, before each block; once for a compared command", .letter = 's'},
    {"prepare", "COMMAND", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "run, untimed, before each timed run", .letter = 'p'},
    {"cleanup", "COMMAND", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "run, untimed, after each block; once for a compared command", .letter = 'c'},
    {"harness", "c|go|gbench", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the command is a suite: run each of its benchmarks"},
    {"results", "FILE|-", MEASURES, TO_SCENARIOS, .help = "the times are those that the command writes there, in any format that audit reads"},
    {"time-from", "REGEX", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the time is the number that this finds in the command's output", .key = "time_from"},
    {"unit", "ns|us|ms|s", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the unit of such times, or of a file's, if they have none"},
    {"shell", "PROGRAM|none", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the shell that runs commands and steps; -N is --shell none", .key = "shell_program", .letter = 'S'},
    {"ignore-failure", "1,2", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "accept these exit statuses; without a list, 1 to 125", .key = "exit_codes", .value = "1-125", .letter = 'i', .optional = TRUE},
    {"batch", "N", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the items in one run, for throughput; Python gets it as settings.batch"},
    {"timeout", "SECONDS", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "the longest that one observation may take"},
    {"input", "FILE", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "a command's standard input, which must not change"},
    {"output", "FILE", MEASURES, TO_SCENARIOS, .help = "a file that it writes, to size and to hash"},
    {"stdout", "drain|discard", MEASURES | FOR_WHY, TO_SCENARIOS, .help = "read a command's output while it is timed (drain), or send it to /dev/null"},
    {"record", "DIR", MEASURES | FOR_WHY, TO_TEXT, AT(record), .help = "where to write the record", .letter = 'o'},
    {0},
};
// clang-format on

const Option *request_option(const char *name)
{
    const Option *option = request_options;
    while (!g_str_equal(option->name, name))
        option++;
    return option;
}
