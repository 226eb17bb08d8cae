/* pytest-benchmark's JSON. A file is one block, and each round is an observation. */
#include "import/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static gboolean recognises(const Json *root)
{
    return json_member(json_item(json_member(root, "benchmarks"), 0), "stats") != NULL;
}

static const char *software_of(const Json *root, const Json *benchmark)
{
    g_autoptr(Software) software = software_new();
    const Json *commit = json_member(root, "commit_info");
    software_set(software, "commit", json_string(commit, "id"));
    software_set(software, "uncommitted", json_is(json_member(commit, "dirty"), JSON_TRUE) ? "changes" : NULL);
    software_set(software, "pytest-benchmark", json_string(root, "version"));
    json_add_software_if(software, json_member(root, "machine_info"), software_is_named_by);
    json_add_software_if(software, json_member(benchmark, "extra_info"), software_is_named_by);
    return software_text(software);
}

static gboolean read_benchmarks(Import *import, const Json *root, GError **error)
{
    const char *cpu = json_string(json_member(json_member(root, "machine_info"), "cpu"), "brand_raw");
    import->machine = cpu ? g_intern_string(cpu) : NULL;
    import->study->date = parse_date(json_string(root, "datetime"));
    const char *common_software = software_of(root, NULL);
    const Json *benchmarks = json_member(root, "benchmarks");
    for (size_t i = 0; i < json_length(benchmarks); i++) {
        const Json *benchmark = json_item(benchmarks, i);
        const char *name =
            text_or(json_string(benchmark, "fullname"), text_or(json_string(benchmark, "name"), "unnamed"));
        const Json *data = json_member(json_member(benchmark, "stats"), "data");
        if (json_length(data) == 0 && !import->options->aggregates)
            return fail_input(error,
                              "'%.80s' has only aggregates, and an audit needs the raw samples; run pytest with "
                              "--benchmark-json=FILE, or with --benchmark-autosave --benchmark-save-data",
                              name);
        gboolean has_extra = json_member_count(json_member(benchmark, "extra_info")) > 0;
        import->software = has_extra ? software_of(root, benchmark) : common_software;
        Block *block =
            json_block_with_parameters(import, name, json_member(benchmark, "params"), COLUMN_BIT(COLUMN_WALL), error);
        if (json_length(data) == 0 &&
            !json_add_aggregate(block, json_member(benchmark, "stats"), NAMES("median", "mean"), 1e9, name, error))
            return FALSE;
        if (!block || !json_add_samples(block, data, 1e9, name, error))
            return FALSE;
    }
    return TRUE;
}

const JsonFormat pytest_format = {
    "pytest-benchmark", "for i in $(seq 20); do pytest --benchmark-json=run$i.json; done; noisefloor audit run*.json",
    recognises, read_benchmarks};
