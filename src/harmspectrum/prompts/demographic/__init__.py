"""Demo-SafetyBench's prompts: their domains, their personas, and the top-up of thin domains."""
