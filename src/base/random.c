#include "base/random.h"

GRand *random_stream(int seed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *identity = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    guint32 words[9] = {(guint32)seed};
    gsize length = sizeof words - sizeof *words;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const guchar *)identity, -1);
    g_checksum_get_digest(digest, (guint8 *)(words + 1), &length);
    return g_rand_new_with_seed_array(words, G_N_ELEMENTS(words));
}

void random_order(GRand *random, int *order, int count)
{
    for (int i = 0; i < count; i++) {
        size_t j = random_below(random, (size_t)i + 1);
        order[i] = i;
        order[i] = order[j];
        order[j] = i;
    }
}
