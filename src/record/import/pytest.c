/* pytest-benchmark's JSON. A file is one block, and each round is an observation. */
#include "record/import/formats.h"

#include "base/error.h"
#include "base/text.h"

static gboolean recognises(json_object *root)
{
    return json_member(json_item(json_member(root, "benchmarks"), 0), "stats") != NULL;
}

static gboolean read_benchmarks(Import *import, json_object *root, GError **error)
{
    const char *cpu = json_string(json_member(json_member(root, "machine_info"), "cpu"), "brand_raw");
    import->machine = cpu ? g_intern_string(cpu) : NULL;
    json_object *benchmarks = json_member(root, "benchmarks");
    for (size_t i = 0; i < json_length(benchmarks); i++) {
        json_object *benchmark = json_item(benchmarks, i);
        const char *name =
            text_or(json_string(benchmark, "fullname"), text_or(json_string(benchmark, "name"), "unnamed"));
        json_object *data = json_member(json_member(benchmark, "stats"), "data");
        if (json_length(data) == 0)
            return fail_input(error,
                              "'%.80s' has only aggregates, and an audit needs the raw samples; run pytest with "
                              "--benchmark-save-data, or with --benchmark-json=FILE",
                              name);
        Block *block = import_same_block(import, name, COLUMN_BIT(COLUMN_WALL), error);
        if (!block || !json_add_samples(block, data, 1e9, name, error))
            return FALSE;
    }
    return TRUE;
}

const JsonFormat pytest_format = {
    "pytest-benchmark", "for i in $(seq 20); do pytest --benchmark-json=run$i.json; done; noisefloor audit run*.json",
    recognises, read_benchmarks};
