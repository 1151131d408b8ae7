# Times one lmer fit: Rscript lme4.R DATA.csv FORMULA REPEATS. Prints the seconds and the deviance.
suppressMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
seconds <- c()
for (run in seq_len(as.integer(arguments[3]))) {
  seconds[run] <- system.time(fit <- lmer(as.formula(arguments[2]), data))[["elapsed"]]
}
cat(sprintf("%.6f %.6f", median(seconds), REMLcrit(fit)))
