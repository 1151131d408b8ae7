"""Demo-SafetyBench: prompts by domain of harm, rated by models under demographic contexts."""
