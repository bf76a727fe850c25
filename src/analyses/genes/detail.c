#include "analyses/genes/detail.h"

json_t *lc_gene_detail(const json_t *row, const LcTableSource *result, GError **error)
{
    const LcMatch *of_gene =
        LC_WHERE({"trait", lc_text_at(row, "trait")}, {"gene", lc_text_at(row, "gene")});
    json_t *variants = lc_read_json_rows(result, "variants", of_gene, error);
    for (size_t v = 0; v < json_array_size(variants); v++)
        for (const LcMatch *match = of_gene; match->column; match++)
            json_object_del(json_array_get(variants, v), match->column);
    return variants ? json_pack("{s:o}", "variants", variants) : NULL;
}
