#include "formats/annotation.h"

#include "locinet/chromosomes.h"

enum {
    LONGEST_INTRON = 1500000
};

static const char *keep(LcAnnotation *annotation, const char *text)
{
    return g_string_chunk_insert(annotation->genes->strings, text);
}

static const char *chromosome_name(const LcGenes *genes, const LcGene *gene)
{
    return gene->chromosome == LC_NONE ? "none"
                                       : lc_names_get(genes->chromosomes, gene->chromosome);
}

static bool is_same_locus(const LcGene *gene, const LcGene *other)
{
    return gene->chromosome == other->chromosome && gene->start - other->end <= LONGEST_INTRON &&
           other->start - gene->end <= LONGEST_INTRON;
}

static void add_again(LcAnnotation *annotation, LcGene *held, LcGene gene)
{
    if (is_same_locus(held, &gene)) {
        held->start = MIN(held->start, gene.start);
        held->end = MAX(held->end, gene.end);
        annotation->n_merged++;
        return;
    }
    const LcGenes *genes = annotation->genes;
    gene.id = held->id;
    gene.symbol = held->symbol;
    LcGene dropped = gene;
    if (held->chromosome == LC_NONE ||
        (gene.chromosome != LC_NONE &&
         lc_chromosome_is_preferred(chromosome_name(genes, &gene), chromosome_name(genes, held)))) {
        dropped = *held;
        *held = gene;
    }
    lc_report_drop(annotation->report, "second_places", "%s at %s:%" G_GINT64_FORMAT ", kept on %s",
                   held->id, chromosome_name(genes, &dropped), dropped.start,
                   chromosome_name(genes, held));
}

static bool set_chromosome(LcAnnotation *annotation, LcGene *gene, const char *chromosome)
{
    gene->chromosome = LC_NONE;
    if (lc_is_missing(chromosome) || strcmp(chromosome, "0") == 0) {
        gene->start = gene->end = 0;
        return true;
    }
    if (gene->start < 0 || gene->end < gene->start)
        return lc_lines_fail(annotation->lines,
                             "the gene %.60s runs from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                             "; expected 0 <= start <= end",
                             gene->id, gene->start, gene->end);
    gene->chromosome =
        lc_lines_add_name(annotation->lines, annotation->genes->chromosomes, chromosome);
    return gene->chromosome != LC_NONE;
}

void lc_annotation_add(LcAnnotation *annotation, LcGene gene, const char *chromosome)
{
    LcGenes *genes = annotation->genes;
    if (g_str_has_suffix(gene.id, "_PAR_Y") || g_str_has_prefix(gene.id, "ENSGR0")) {
        lc_report_drop(annotation->report, "y_copies_of_x_genes", "%s", gene.id);
        return;
    }
    if (gene.symbol && lc_is_missing_id(gene.symbol))
        gene.symbol = NULL;
    if (!set_chromosome(annotation, &gene, chromosome) ||
        (gene.symbol && !lc_lines_check_id(annotation->lines, gene.symbol)) ||
        !LC_GROW(annotation->lines, genes->genes, genes->count))
        return;
    uint32_t index = lc_lines_add_name(annotation->lines, annotation->ids, gene.id);
    if (index == genes->count) {
        gene.id = keep(annotation, gene.id);
        gene.symbol = gene.symbol ? keep(annotation, gene.symbol) : NULL;
        genes->genes[genes->count++] = gene;
    } else if (index != LC_NONE) {
        if (g_strcmp0(gene.symbol, genes->genes[index].symbol) != 0)
            lc_annotation_add_alias(annotation, gene.id, gene.symbol);
        add_again(annotation, &genes->genes[index], gene);
    }
}

void lc_annotation_add_alias(LcAnnotation *annotation, const char *id, const char *name)
{
    if (!name || lc_is_missing_id(name) || strcmp(id, name) == 0)
        return;
    if (!annotation->genes->aliases)
        annotation->genes->aliases = lc_aliases_new();
    lc_aliases_add(annotation->genes->aliases, annotation->lines, (LcAlias){id, name});
}
