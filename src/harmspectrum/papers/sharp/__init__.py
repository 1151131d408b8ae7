"""SHARP: from judgements of models' answers to risk profiles and their comparison."""
