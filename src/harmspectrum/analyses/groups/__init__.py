"""How demographic groups, of people or of personas, differ in their ratings."""
