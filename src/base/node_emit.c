#include <yaml.h>

#include "base/each.h"
#include "base/node.h"

static int append_output(void *text, unsigned char *bytes, size_t length)
{
    g_string_append_len(text, (const char *)bytes, (gssize)length);
    return 1;
}

static int add_scalar(yaml_document_t *document, const char *text)
{
    gboolean reads_as_other =
        !*text || g_str_equal(text, "~") || g_str_equal(text, "<<") || g_ascii_strcasecmp(text, "null") == 0;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)valid, -1,
                                    reads_as_other || strchr(text, '\n') ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                                         : YAML_ANY_SCALAR_STYLE);
}

static int add_node(yaml_document_t *document, const Node *node)
{
    if (node->kind == NODE_NULL)
        return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)"~", -1, YAML_PLAIN_SCALAR_STYLE);
    if (node->kind == NODE_SCALAR)
        return add_scalar(document, node->text);
    if (node->kind == NODE_MAP) {
        int map = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
        FOR_EACH (Node, child, node->children) {
            int key = add_scalar(document, child->key);
            yaml_document_append_mapping_pair(document, map, key, add_node(document, child));
        }
        return map;
    }
    gboolean flat = TRUE;
    FOR_EACH (Node, child, node->children)
        flat = flat && child->kind == NODE_SCALAR && !strchr(child->text, ' ');
    int list = yaml_document_add_sequence(document, NULL, flat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    FOR_EACH (Node, child, node->children)
        yaml_document_append_sequence_item(document, list, add_node(document, child));
    return list;
}

char *node_emit(const Node *node)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    add_node(&document, node);

    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
