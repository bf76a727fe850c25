/* What users call their columns, the best name first, as lc_is_named() takes them. */
#pragma once

#define LC_FAMILY_NAMES "fid|familyid|famid"
#define LC_INDIVIDUAL_NAMES                                                                        \
    "iid|individualid|sampleid|samplename|participantid|subjectid|eid|id|sample|individual|"       \
    "subject"
#define LC_PARENT_NAMES "pat|mat"

#define LC_GENE_ID_NAMES                                                                           \
    "geneid|genestableid|ensemblgeneid|ensgene|ensemblid|ensembl|gene|locustag|locus|orf|"         \
    "systematicname"
#define LC_SYMBOL_NAMES "symbol|genesymbol|hgncsymbol|genename|externalgenename|name2|name"
#define LC_ENTREZ_NAMES                                                                            \
    "entrez|entrezid|entrezgeneid|entrezgene|ncbigeneid|ncbigeneformerlyentrezgeneid"
#define LC_GENE_NAMES LC_GENE_ID_NAMES "|" LC_SYMBOL_NAMES "|" LC_ENTREZ_NAMES
#define LC_STRING_PROTEIN_NAMES "stringproteinid|proteinexternalid"
#define LC_ALIAS_NAMES "preferredname|alias|aliases|synonym|othername"

#define LC_CHROMOSOME_NAMES                                                                        \
    "chrom|chr|chromosome|chromosomename|chromosomescaffoldname|seqname|seqnames|seqid|contig"
/* UCSC's own names, whose starts count from 0. */
#define LC_ZERO_BASED_NAMES "chromstart|txstart"
#define LC_START_NAMES                                                                             \
    "start|genestart|genestartbp|startposition|startpos|startbp|begin|from|" LC_ZERO_BASED_NAMES
#define LC_END_NAMES "end|stop|geneend|geneendbp|endposition|endpos|endbp|to|chromend|txend"

/* A gene's result. With several models, MAGMA has their joint p-value in P_MULTI or P_JOINT. */
#define LC_GENE_P_NAMES                                                                            \
    "p|pmulti|pjoint|pvalue|pval|genep|genepvalue|pmbatcombo|pfastbat|twasp|psnpwisemean|"         \
    "psnpwisetop1"
#define LC_GENE_LOG_P_NAMES "neglog10p|neglog10pvalue|mlog10p|minuslog10p|log10p"
#define LC_GENE_Z_NAMES "zstat|z|zscore"
#define LC_GENE_SCORE_NAMES LC_GENE_P_NAMES "|" LC_GENE_LOG_P_NAMES "|" LC_GENE_Z_NAMES

#define LC_VARIANT_ID_NAMES "variant|variantid|snp|snpid|rsid|rs|marker|markerid|markername|id"

#define LC_FIRST_NODE_NAMES                                                                        \
    "officialsymbolinteractora|protein1|gene1|genea|node1|nodea|proteina|symbol1|symbola|"         \
    "interactora|interactor1|id1|from|bait|tf|regulator|source"
#define LC_SECOND_NODE_NAMES                                                                       \
    "officialsymbolinteractorb|protein2|gene2|geneb|node2|nodeb|proteinb|symbol2|symbolb|"         \
    "interactorb|interactor2|id2|target|to|prey"
#define LC_SCORE_NAMES "combinedscore|score|weight|confidence"

/* The values of SIF's middle column. */
#define LC_INTERACTION_KINDS                                                                       \
    "pp|pd|pr|rc|cr|gl|pm|mp|ppi|interacts|interactswith|incomplexwith|controlsstatechangeof|"     \
    "controlsexpressionof|activates|inhibits|binds"
