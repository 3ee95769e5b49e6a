# Installs one package and what it needs: Rscript originals.R LIBRARY PACKAGE [REPOSITORY ...]
# Without repositories it uses CRAN, or the mirror that R is set to, and Bioconductor.
arguments <- commandArgs(trailingOnly = TRUE)
library_path <- arguments[1]
package <- arguments[2]
repositories <- arguments[-(1:2)]
.libPaths(c(library_path, .libPaths()))
options(timeout = 600, Ncpus = parallel::detectCores())

if (!length(repositories)) {
  if (!isTRUE(getOption("repos")["CRAN"] != "@CRAN@")) {
    options(repos = c(CRAN = "https://cloud.r-project.org"))
  }
  if (!requireNamespace("BiocManager", quietly = TRUE)) install.packages("BiocManager", library_path)
  repositories <- BiocManager::repositories()
}
install.packages(package, library_path, repos = repositories)
# install.packages() only warns of a failure.
invisible(loadNamespace(package))
