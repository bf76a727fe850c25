#include "locinet/network.h"

#include <jansson.h>
#include <math.h>

enum {
    ONE,
    X,
    Y,
    ALTERNATE
};

static LcGene GENES[] = {
    {"ENSG01.12", "TP", ONE}, {"ENSG02", "TWIN", ONE},
    {"ENSG03", "TWIN", ONE},  {"ENSG04", "SHOX", Y},
    {"ENSG05", "SHOX", X},    {"ENSG06", "HLA", ALTERNATE},
    {"ENSG07", "HLA", ONE},   {"SPAC1.02", "dl", ONE},
    {"SPAC1.03", "Dl", ONE},  {"YGL167C", "ENSG02", ONE},
    {"a", "U6", Y},           {"b", "U6", ONE},
    {"c", "U6", X},
};

static LcAlias ENTREZ[] = {{"ENSG01.12", "7157"}};

static LcAlias ALIASES[] = {
    {"9606.ENSP01", "TP"},     {"9606.ENSP01", "SHOX", .is_synonym = true},
    {"9606.ENSP01", "P53"},    {"9606.ENSP02", "TWIN"},
    {"9606.ENSP02", "ENSG03"}, {"9606.ENSP03", "TP"},
    {"9606.ENSP03", "HLA"},    {"9606.ENSP04", "P53"},
    {"ENSG07", "3105"},
};

static LcGenes genes = {"genes.tsv", GENES, G_N_ELEMENTS(GENES),
                        .aliases = &(LcAliases){ENTREZ, G_N_ELEMENTS(ENTREZ)}};
static const LcAliases aliases = {ALIASES, G_N_ELEMENTS(ALIASES)};

static void test_find(void)
{
    static const char *const CASES[][2] = {
        {"ENSG01.12", "ENSG01.12"},
        {"ENSG01", "ENSG01.12"},
        {"ENSG01.3", "ENSG01.12"},
        {"ENSG02.10", "ENSG02"},
        {"TP", "ENSG01.12"},
        {"tp", "ENSG01.12"},
        {"7157", "ENSG01.12"},
        {"4932.YGL167C", "YGL167C"},
        {"ENSG02", "ENSG02"}, /* an id goes before a symbol */
        {"SPAC1.02", "SPAC1.02"},
        {"4896.SPAC1.03", "SPAC1.03"},
        {"SPAC1", NULL},
        {"SPAC1.04", NULL},
        {"Dl", "SPAC1.03"},
        {"DL", NULL},
        {"TWIN", NULL},
        {"U6", NULL},
        {"SHOX", "ENSG05"},
        {"HLA", "ENSG07"},
        {"9606.ENSP01", "ENSG01.12"}, /* a synonym yields */
        {"ENSP01.4", "ENSG01.12"},
        {"9606.ENSP02", "ENSG03"}, /* an id settles what a symbol leaves open */
        {"9606.ENSP03", NULL},     /* two symbols disagree */
        {"P53", "ENSG01.12"},
        {"9606.ENSP04", NULL}, /* it only shares an alias with a known protein */
        {"3105", "ENSG07"},
    };
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(&genes, &aliases);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_test_message("%s", CASES[i][0]);
        uint32_t gene = lc_gene_index_find(index, CASES[i][0]);
        g_assert_cmpstr(gene == LC_NONE ? NULL : GENES[gene].id, ==, CASES[i][1]);
    }
}

static json_int_t count_in(const LcReport *report, const char *key)
{
    return json_integer_value(json_object_get(lc_report_summary(report), key));
}

static void test_network_graph(void)
{
    g_autoptr(LcNames) nodes = lc_names_new();
    const char *const names[] = {"TP", "HLA", "ENSG01", "TWIN", "2-Sep", "other", "SHOX"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        lc_names_add(nodes, names[i]);
    LcEdge edges[] = {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {4, 5}, {1, 6}};
    float scores[] = {0.7F, 0.9F, 0.9F, 0.9F, 0.9F, 0.69F};
    LcNetwork network = {"net", nodes, edges, scores, G_N_ELEMENTS(edges), .usual_min_score = 0.7};
    g_autoptr(LcGeneIndex) index = lc_gene_index_new(&genes, NULL);
    g_autoptr(LcReport) report = lc_report_new();
    g_autoptr(LcGraph) graph = lc_network_graph(&network, index, NAN, report, NULL);

    g_assert_cmpuint(graph->n_edges, ==, 1);
    g_assert_cmpuint(graph->neighbors[graph->offsets[0]], ==, 6);
    g_assert_cmpint(count_in(report, "edges_repeated"), ==, 1);
    g_assert_cmpint(count_in(report, "edges_below_min_score"), ==, 1);
    g_assert_cmpint(count_in(report, "matched_to_x_or_main_chromosome_copy"), ==, 2);
    g_assert_cmpuint(lc_report_dropped(report, "loops"), ==, 1);
    g_assert_cmpuint(lc_report_dropped(report, "edges_of_unmatched_genes"), ==, 2);
    g_assert_cmpuint(lc_report_dropped(report, "ambiguous_gene_names"), ==, 1);
    g_assert_cmpuint(lc_report_dropped(report, "gene_names_turned_into_dates"), ==, 1);
    g_assert_cmpuint(lc_report_dropped(report, "unknown_gene_names"), ==, 1);

    g_autoptr(GError) too_high = NULL;
    g_assert_null(lc_network_graph(&network, index, 700, report, &too_high));
    g_assert_nonnull(strstr(too_high->message, "its highest score is 0.9"));
    network.scores = NULL;
    g_autoptr(GError) unscored = NULL;
    g_assert_null(lc_network_graph(&network, index, 0.5, report, &unscored));
    g_assert_nonnull(strstr(unscored->message, "have no scores"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(LcNames) chromosomes = genes.chromosomes = lc_names_new();
    const char *const names[] = {"chr1", "chrX", "chrY", "chr6_cox_hap2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        lc_names_add(chromosomes, names[i]);
    g_test_add_func("/gene-index/find", test_find);
    g_test_add_func("/gene-index/network-graph", test_network_graph);
    return g_test_run();
}
