import gzip
import json
import random
import re
import shutil

import pytest
from harness import FIXTURES, rows_of

PEERS = FIXTURES / "peers"


def summary(home, line):
    blocks = [row["blocks"] for row in home.table("coverage", line)]
    rows = home.table("dispersion", line)
    return {
        row["scenario"]: (row["metric"], count, row["n"], row["mean"] and round(row["mean"], 6))
        for row, count in zip(rows, blocks)
    }


@pytest.mark.parametrize(
    "file,expected",
    [
        (
            "hyperfine-1.json",
            {"pack level=1": ("wall", 1, 2, 2e6), "old": ("wall", 1, 2, 3e9), "old #2": ("wall", 1, 1, 1e9)},
        ),
        ("hyperfine-2.json", {"pack": ("wall", 1, 2, 1.5e6)}),
        (
            "gbench.json",
            {
                "BM_a": ("wall", 1, 2, 1500),
                "BM_error": ("wall", 1, 0, None),
                "BM_skip": ("wall", 1, 0, None),
                "BM_old": ("wall", 1, 1, 7),
            },
        ),
        ("pyperf.json", {"loop": ("wall", 2, 4, 2.5e6), "heap (memory)": ("memory", 1, 1, 2)}),
        (
            "jmh.json",
            {
                "a.B.run n=1 thrpt": ("rate", 2, 4, 2500),
                "a.B.run n=2 avgt": ("wall", 1, 2, 1500),
                "a.B.run n=2 sample": ("wall", 1, 2, 3),
            },
        ),
        ("pytest.json", {"test_a.py::test_x": ("wall", 1, 3, 2e6)}),
        ("criterion.json", {"peers": ("wall", 1, 3, 20)}),
        ("criterion.csv", {"sort/quick/1024": ("wall", 1, 3, 50)}),
        ("benchmarkdotnet.json", {"Demo.Sum(N: 1)": ("wall", 2, 3, 100), "Demo.Broken": ("wall", 1, 0, None)}),
        (
            "gbench.csv",
            {
                "BM_a": ("wall", 1, 2, 1500),
                "BM_a #2": ("wall", 1, 2, 9),
                "BM_error": ("wall", 1, 0, None),
                "BM_running_mean": ("wall", 1, 1, 7),
            },
        ),
        ("go.json", {"one.BenchmarkA-8": ("wall", 2, 3, 20), "one.BenchmarkB-8": ("wall", 1, 1, 900)}),
        ("go.txt", {"one.BenchmarkA-8": ("wall", 2, 3, 20), "two.BenchmarkA-8": ("wall", 1, 1, 0.5)}),
    ],
)
def test_each_tools_blocks_units_and_traps(home, file, expected):
    assert summary(home, PEERS / file) == expected
    (home / "peers").mkdir()
    (home / "peers/packed").write_bytes(
        gzip.compress(b"\xef\xbb\xbf" + (PEERS / file).read_bytes().replace(b"\n", b"\r\n"))
    )
    assert summary(home, "peers/packed") == expected


@pytest.mark.parametrize("count", [1, 63, 64, 65, 128, 1000])
def test_long_lists_are_read_whole(home, count):
    rows = [{"name": 'a"],\\', "real_time": n, "label": ["benchmarks", {}]} for n in range(count)]
    home.write("in.json", json.dumps({"note": "benchmarks", "list": [1], "benchmarks": rows, "context": {}}))
    assert summary(home, "in.json") == {'a"],\\': ("wall", 1, count, (count - 1) / 2)}


def test_failed_runs_are_counted_but_their_times_are_not(home):
    assert [home.table("coverage", PEERS / f"hyperfine-{n}.json")[0]["failed"] for n in (1, 2)] == [2, 1]


def test_files_become_blocks_and_copies_count_once(home):
    for folder, times in (("new", [10, 20]), ("base", [10, 20]), ("run2", [11, 21])):
        home.write(f"fib/{folder}/sample.json", json.dumps({"iters": [1, 1], "times": times}))
        home.write(f"fib/{folder}/benchmark.json", '{"full_id": "group/fib"}')
    result = home.run("audit --format csv fib/new/sample.json fib/base/sample.json fib/run2/sample.json")
    assert (rows_of(result.stdout)[0]["scenario"], rows_of(result.stdout)[0]["blocks"]) == ("group/fib", "2")
    assert "counted once" in result.stderr


def test_a_single_run_gets_the_command_for_more_blocks(home):
    assert "hyperfine --export-json run$i.json" in home.run("audit", PEERS / "hyperfine-1.json").stdout


@pytest.mark.parametrize(
    "text,message",
    [
        (
            '{"benchmarks": [{"name": "a_mean", "run_type": "aggregate", "real_time": 1}]}',
            "--benchmark_report_aggregates_only=false",
        ),
        ('{"benchmarks": [{"name": "a", "stats": {"mean": 1}}]}', "--benchmark-save-data"),
        ('{"results": [{"command": "a", "mean": 1}]}', "--export-json"),
        ('{"Benchmarks": [{"Statistics": {"Mean": 1}}], "HostEnvironmentInfo": {}}', "--exporters fulljson"),
        ("Benchmark,Mode,Threads,Samples,Score,Unit\na,avgt,1,25,100.1,ns/op\n", "only aggregates"),
        ("Benchmark;Mode;Threads;Samples;Score;Unit\na;avgt;1;25;100,1;ns/op\n", "-rf json"),
        ("Method,Job,Mean,Error\nSum,DefaultJob,1 ns,1 ns\n", "--exporters fulljson"),
        ("Measurement_IterationMode,Measurement_Nanoseconds,Measurement_Operations\nWorkload,9,3\n", "fulljson"),
        (
            "name,iterations,real_time,time_unit,error_occurred\na_mean,3,1,ns,\na_median,3,1,ns,\na_stddev,3,1,ns,\n",
            "--benchmark_report_aggregates_only=false",
        ),
        ("group,function,value,sample_measured_value,unit,iteration_count\na,,,5,ns,0\n", "in:2: this sample has no"),
        ('{"Action": "output", "Output": "BenchmarkA 1 2 ns/op\\n"}\n{"Action": "out', "in:2: not one valid JSON"),
        ('{"mean": {}, "std_dev": {}}', "sample.json"),
        ("command,mean,stddev,median\na,1,2,3\n", "in:1: it has only aggregates"),
        ('{"results": [{"command": "a", "times": [1, -2]}]}', "sample 2 of 'a' is negative"),
        ('{"results": [{"command": "a", "times": [NaN]}]}', "not a usable number"),
        ('{\n"results": [\n}', "in:3: not valid JSON"),
        ('{"benchmarks": [\n' + '{"name": "a", "real_time": 1},\n' * 200 + '{"name": a}]}', "in:202: not valid JSON"),
        ('{"benchmarks": [\n{"name": "a", "real_time": 1}\n], x}', "in:3: not valid JSON"),
        ('{"benchmarks": [{"name": "a", "real_time": 1}', "premature EOF"),
        ('{"a": 1}\n{"a": 2}', "more follows"),
        ('{"a": 1}', "no results of hyperfine"),
        ("[" * 100000, "nested deeper than the limit"),
        ('[{"primaryMetric": {"scoreUnit": "us/op", "rawDataHistogram": [[[[1, 1e15]]]]}}]', "the limit is"),
        ("BenchmarkA 1 2 ns/op\nBenchmarkA 1 -2 ns/op\n", "in:2: '-2 ns/op' is negative"),
        ("", "it is empty"),
        ("wall_ns\n", "no samples"),
        ("a,b\n1,2\n", "name one with --value"),
        ("wall_ns\n1\n\n-5\n", "in:4: in the column 'wall_ns', -5 is negative"),
        ("name,wall_ns\na,1\na,n/a\n", "in:3: in the column 'wall_ns', 'n/a' is not a number"),
        ("name,wall_ns\na,1\na,\n", "in:3: the column 'wall_ns' is empty"),
        ("name,time_ms\na,1,5\n", "in:2: this row has 3 cells"),
        ('name,wall_ns\na,1\n"b,2\nc,3\n', "in:3: a quote opens"),
        ('name,time_ms\na,"1,234"\n', "in:2: '1,234' is ambiguous"),
        ("name;time_ms\na;1,5\na;2.5\n", "in:3: in the column 'time_ms', '2.5' does not fit"),
        ("order,wall_ns\n1,5\n2,5\n1,6\n", "in:4: order 1 occurs twice"),
        ("name,wall_ns\nalpha,1\nAlpha,2\n", "in:3: 'Alpha' is nearly 'alpha'"),
        ("name,wall_ns\na,1\na,2\nTotal,3\n", "in:4: the row 'Total' looks like a summary"),
        ("name,wall_ns\na,1\na,2\nAverage,3\nStdev,1\n", "in:5: the row 'Stdev' looks like a summary"),
        ("run,wall_ns\n1,1\n2,2\nTotal:,3\n", "in:4: the row 'Total:' looks like a summary"),
        ("id,wall_ns\n1,1\n2,2\nAverage,3\n", "in:4: the row 'Average' looks like a summary"),
        ("run,Throughput (MB/s)\n1,100\n", "in:1: the column 'Throughput (MB/s)' is a rate"),
        ("run,ops_per_s\n1,100\n", "in:1: the column 'ops_per_s' is a rate"),
        ('Running...\n{"results": []}', "text before its JSON"),
        ("elapsed,duration\n1,2\n", "choose one with --value"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_read_says_why(home, text, message):
    assert message in home.refused("audit", home.write("in", text))


@pytest.mark.parametrize("heading,mean", [("Time / ms", 2e6), ("ns/op", 2), ("ms per op", 2e6), ("time/op (us)", 2e3)])
def test_a_time_beside_a_rate_is_read_in_its_unit(home, heading, mean):
    home.write("in.csv", f"name,MB/s,{heading}\nsum,9,1\nsum,9,3\n")
    assert [(row["scenario"], row["mean"]) for row in home.table("dispersion", "in.csv")] == [("sum", mean)]


def test_sizes_past_the_limits_are_refused(home):
    with open(home / "big.csv", "wb") as big:
        big.truncate(600 << 20)
    (home / "bomb.gz").write_bytes(gzip.compress(b"1\n" * (1 << 20)) * 100)
    (home / "latin.csv").write_bytes(b"name,wall_ns\na,1\ncaf\xe9,2\n")
    assert "limit of 512 MiB" in home.refused("audit big.csv")
    assert "limit of 128 MiB when unpacked" in home.refused("audit bomb.gz")
    assert "latin.csv:3: not UTF-8" in home.refused("audit latin.csv")


@pytest.mark.parametrize(
    "text,options",
    [
        ("name,block,wall_ns\na,1,1234500\na,2,2000000\n", ""),
        ("Results, March\n\nBenchmark;Run;Time (ms);\n;;;\na;1;1,2345;\na;2;2;\n", ""),
        ("sep=;\nname;block;elapsed_us\na;1;1.234,5\na;2;2.000\n", ""),
        ("NAME\tBLOCK\tDuration [s]\na\t01\t1.2345E-3\na\t2.0\t0.002\n", ""),
        ('name,block,wall_ns\na,1,"1,234,500"\n# a comment\na,2,2 000 000\n', ""),
        ("name,block,time\na,x,1.2345 ms\na,y,2000 us\n", ""),
        ("name,wall_ns\na,1234500\nname,wall_ns\na,2000000\n", ""),
        ("what,who,took\na,1,1.2345\na,2,2\n", "--value TOOK --block who --by what --unit ms"),
        ('name,block,time_us\na,1,"1234,500"\na,2,"2000,000"\n', ""),
    ],
)
def test_a_table_as_people_save_it(home, text, options):
    assert summary(home, f"{home.write('in.csv', text)} {options}") == {"a": ("wall", 2, 2, 1617250)}


HOSTILE = "=1+1 <b>x</b> \033[2J `touch pwned` '|\"; system('touch pwned') @x"


def test_a_name_stays_text_everywhere(home, needs):
    needs(shutil.which("gnuplot"), "gnuplot")
    home.study("in.csv", ['c,k,"{}",1'.format(HOSTILE.replace('"', '""')), "c,k,plain,1"])
    outputs = {
        kind: home.run(f"audit in.csv --format {kind}").stdout for kind in ("text", "csv", "json", "markdown", "html")
    }
    assert not any("\033" in text for text in outputs.values()) and not (home / "pwned").exists()
    assert rows_of(outputs["csv"])[0]["scenario"].startswith("'=1+1")
    assert json.loads(outputs["json"])[0]["scenario"].startswith("=1+1 <b>x</b>")
    assert "<b>" not in outputs["markdown"] + outputs["html"] and "\\|" in outputs["markdown"]
    assert any("&lt;b&gt;" in svg for svg in re.findall("<svg.*?</svg>", outputs["html"], re.S))


def test_the_report_is_self_contained_and_in_order(home, needs):
    needs(shutil.which("gnuplot"), "gnuplot")
    page = home.run("audit --format html", FIXTURES / "format-1").stdout
    assert re.findall("<h2>(.*)</h2>", page) == ["Claims", "Tables", "Figures", "Context", "To reproduce this report"]
    assert page.index("may be noise") < page.index("<table") < page.index("<svg") < page.index("<h2>")
    assert page.count("<svg") > 20 and not re.search(r"<script|src=|href=.[^#]|Q\d+q", page)
    assert home.run("compare --format html --from", FIXTURES / "format-1-fixed").stdout.count("<svg") == 1


def test_without_gnuplot_the_report_has_its_tables(home):
    page = home.run("audit --format html", FIXTURES / "format-1", env={"PATH": "/nonexistent"}).stdout
    assert "<table>" in page and "<svg" not in page and "apt install gnuplot" in page


def test_json_with_bare_nan_and_a_last_comma(home):
    rows = '{"name": "NaN, ]", "real_time": 1, "cv": NaN}, {"name": "NaN, ]", "real_time": 3, "cv": -Infinity},'
    (row,) = home.table("dispersion", home.write("in", f'{{"benchmarks": [{rows}\n]}}'))
    assert (row["scenario"], row["mean"]) == ("NaN, ]", 2)


def test_bare_and_quoted_lines_read_alike(home):
    chance = random.Random(1)
    rows = [(f"s{row % 2}", row // 20, 1000 + chance.randrange(99), chance.choice(["", "x"])) for row in range(200)]
    styles = ["{},{},{},{}\n", "{},{},{},{}\r\n", '"{}",{},{},"{}\n"\n', "{}, {},\t{} ,{}\n", "\n,,,\n{},{},{},{}\r"]
    home.write("bare", "name,block,wall_ns,remark\n" + "".join(styles[0].format(*row) for row in rows))
    home.write("mixed", "name,block,wall_ns,remark\n" + "".join(chance.choice(styles).format(*row) for row in rows))
    assert home.table("dispersion", "mixed") == home.table("dispersion", "bare")
