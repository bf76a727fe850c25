# Prints SKAT's version, and the seconds of one test with its linear kernel.
# Usage: Rscript skat.R BED TRAITS SETS, where a line of SETS has the numbers of a set's variants.
suppressMessages(library(SKAT))
paths <- commandArgs(trailingOnly = TRUE)
trait <- read.delim(paths[2])[[3]]
bed <- readBin(paths[1], "raw", file.size(paths[1]))[-(1:3)]
dim(bed) <- c(ceiling(length(trait) / 4), length(bed) / ceiling(length(trait) / 4))

copies_of <- function(variants) {
  bits <- matrix(as.integer(rawToBits(bed[, variants])), 2)
  copies <- matrix(2 - bits[1, ] - bits[2, ], ncol = length(variants))
  copies[seq_along(trait), , drop = FALSE]
}

sets <- lapply(strsplit(readLines(paths[3]), " "), function(set) copies_of(as.integer(set)))
null <- SKAT_Null_Model(trait ~ 1, out_type = "C", Adjustment = FALSE)
took <- system.time(for (set in sets) suppressWarnings(SKAT(set, null, kernel = "linear")))
cat(as.character(packageVersion("SKAT")), took[["elapsed"]] / length(sets), "\n")
