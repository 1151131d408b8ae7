"""Whether the regressions recover the effects that were planted in a simulated panel."""
