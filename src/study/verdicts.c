#include "study/verdicts.h"

void lc_report_threshold(LcReport *report, double max_q)
{
    lc_report_flag(report, "selected", max_q >= 0);
    if (max_q >= 0)
        lc_report_number(report, "max_q", max_q);
}

LcTable *lc_add_untested_genes(GPtrArray *tables)
{
    static const LcColumn COLUMNS[] = {
        {"gene", LC_CELL_TEXT},
        {"symbol", LC_CELL_TEXT},
        {"left_out", LC_CELL_TEXT},
    };
    LcTable *table = lc_table_new("untested_genes", COLUMNS, G_N_ELEMENTS(COLUMNS));
    g_ptr_array_add(tables, table);
    return table;
}

bool lc_list_untested_gene(LcTable *table, const LcGene *gene, const char *reason, GError **error)
{
    LcCell cells[] = {{.text = gene->id}, {.text = gene->symbol}, {.text = reason}};
    return lc_table_add(table, cells, error);
}
