# How demographic groups differ in their ratings
