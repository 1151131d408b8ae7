# Fits mixed models in R: Rscript families.R JOBS.json. Each job has a family, a formula and a CSV
# file. Prints each fit's CPU seconds and results as JSON.
suppressMessages({library(lmerTest); library(ordinal); library(glmmTMB)})

run <- function(job) {
  data <- read.csv(job$file, stringsAsFactors = TRUE)
  data[c("rater", "item")] <- lapply(data[c("rater", "item")], factor)
  formula <- as.formula(job$formula)
  response <- all.vars(formula)[1]
  if (job$family == "ordinal") data[[response]] <- ordered(data[[response]])
  time <- system.time(fit <- switch(job$family,
    gaussian = lmer(formula, data, control = lmerControl(optimizer = "bobyqa")),
    binary = glmmTMB(formula, data, family = binomial),
    bounded = glmmTMB(formula, data, family = ordbeta, start = list(psi = c(-1, 1))),
    ordinal = clmm(formula, data = data)
  ))
  table <- coef(summary(fit))
  variances <- VarCorr(fit)
  if (inherits(fit, "glmmTMB")) {
    table <- table$cond
    variances <- variances$cond
  }
  result <- list(
    seconds = time[["user.self"]] + time[["sys.self"]], deviance = -2 * as.numeric(logLik(fit)),
    variances = lapply(variances, function(each) each[1, 1]),
    term = rownames(table), estimate = table[, 1], std_error = table[, 2]
  )
  if (job$family == "gaussian") {
    tests <- anova(fit)
    result$tests <- list(
      term = rownames(tests), df = tests$NumDF, df_denominator = tests$DenDF,
      f = tests$`F value`, p_value = tests$`Pr(>F)`
    )
  }
  if (job$family == "bounded") {
    result$precision <- sigma(fit)
    result$cutpoints <- fit$fit$par[names(fit$fit$par) == "psi"]
  }
  if (job$family %in% c("gaussian", "binary")) result$predicted <- head(fitted(fit), 4)
  result
}

jobs <- jsonlite::read_json(commandArgs(trailingOnly = TRUE)[1])
cat(jsonlite::toJSON(lapply(jobs, run), auto_unbox = TRUE, digits = I(10)))
