# R's side of the bridge. Python reaches these functions through session.call.

options(
  warn = 1, # the prompt that deferred warnings wait for never comes
  error = expression(NULL), # or an uncaught error would end the Python process
  device = function(...) grDevices::pdf(NULL) # or a stray plot would write Rplots.pdf
)

# Calls `action` on `inputs`, a named list, by symbol. Seurat's command log and R's error reports
# write out every call on the stack, which takes minutes if a matrix stands in one.
call_on <- function(action, inputs, as = NULL, params = list()) {
  symbols <- lapply(names(inputs), as.name)
  names(symbols) <- as
  scope <- list2env(c(inputs, action = action), parent = globalenv())
  eval(as.call(c(quote(action), symbols, params)), scope)
}

# `request` is an environment, for the same reason. Its `call` is a function and its arguments.
attempt <- function(request) {
  action <- request$call[[1]]
  inputs <- request$call[-1]
  names(inputs) <- sprintf("input%d", seq_along(inputs))
  request$call <- NULL
  failure <- function(status) function(error) list(status, enc2utf8(conditionMessage(error)))
  tryCatch(
    list("ok", call_on(action, inputs)),
    annobench_not_applicable = failure("not_applicable"),
    packageNotFoundError = failure("not_installed"),
    error = failure("failed")
  )
}

not_applicable <- function(...) {
  stop(errorCondition(paste0(...), class = "annobench_not_applicable"))
}

# Loading code ------------------------------------------------------------------------------------

load_package <- function(name) {
  namespace <- suppressPackageStartupMessages(loadNamespace(name))
  # R reads each function from disk on first use. Forked runs should not each pay for that.
  eapply(namespace, is.function, all.names = TRUE)
  NULL
}

# Each file has its own environment, so that two methods' names can't clash. That holds what the
# file sources too, which is looked for beside it first.
define_function <- function(code, path, name) {
  scope <- new.env(parent = globalenv())
  scope$not_applicable <- not_applicable
  scope$source <- function(file, local = FALSE, ...) {
    beside <- if (is.character(file)) file.path(dirname(path), file) else ""
    if (is.logical(local)) local <- if (local) parent.frame() else scope
    base::source(if (file.exists(beside)) beside else file, local = local, ...)
  }
  lines <- strsplit(code, "\n", fixed = TRUE)[[1]]
  expressions <- parse(text = lines, srcfile = srcfilecopy(path, lines), encoding = "UTF-8")
  suppressPackageStartupMessages(eval(expressions, scope))
  get0(name, scope, mode = "function", inherits = FALSE)
}

# Values ------------------------------------------------------------------------------------------

sparse_matrix <- function(values, rows, column_starts, genes, cells) {
  methods::new(
    methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    x = values, i = rows, p = column_starts,
    Dim = c(length(genes), length(cells)), Dimnames = list(genes, cells)
  )
}

sparse_parts <- function(values) {
  values <- methods::as(methods::as(values, "CsparseMatrix"), "generalMatrix")
  list(as.double(values@x), values@i, values@p, values@Dim)
}

# Text crosses as zero-terminated bytes, since rpy2 converts strings one by one.
text_from_bytes <- function(bytes, count) {
  text <- readBin(bytes, "character", count)
  Encoding(text) <- "UTF-8"
  text
}

text_levels <- function(values) {
  distinct <- unique(values[!is.na(values)])
  text <- if (is.numeric(distinct)) {
    vapply(distinct, format, "", scientific = FALSE, digits = 15)
  } else {
    as.character(distinct)
  }
  known <- !is.na(text) # a factor can have NA among its levels
  list(enc2utf8(text[known]), match(values, distinct[known], nomatch = 0L))
}

# Methods -----------------------------------------------------------------------------------------

run_method <- function(annotate, inputs, params, seed) {
  declared <- names(formals(annotate))
  if ("seed" %in% declared) params$seed <- seed
  # Inputs go by their declared names, lest a parameter `q` be taken as short for `query`.
  leading <- declared[seq_along(inputs)]
  if (anyNA(leading) || "..." %in% leading) leading <- NULL
  set.seed(seed)
  answer_columns(call_on(annotate, inputs, as = leading, params))
}

# The answer as a named list of plain vectors. Only scores and the confidence stay numeric.
answer_columns <- function(answer) {
  if (inherits(answer, "DataFrame")) answer <- BiocGenerics::as.data.frame(answer, optional = TRUE)
  if (is.atomic(answer) && !is.null(answer) && sum(dim(answer) > 1) <= 1) {
    return(list(label = text_levels(if (is.factor(answer)) answer else as.vector(answer))))
  }
  if (!is.data.frame(answer)) {
    stop("the function must return a vector of labels or a data.frame, not ", class(answer)[1])
  }
  if (!"label" %in% names(answer)) {
    stop("the data.frame has no column 'label', only: ", toString(names(answer)))
  }
  if ("confidence" %in% names(answer) && !all(is.na(answer$confidence))) {
    if (!is.numeric(answer$confidence)) stop("the column 'confidence' must be numeric")
  }
  column <- function(values, name) {
    if (!is.atomic(values) || NCOL(values) > 1) stop("the column '", name, "' must be a vector")
    is_number <- name == "confidence" || (is.numeric(values) && name != "label")
    if (is_number) as.double(values) else text_levels(values)
  }
  Map(column, answer, names(answer))
}
